import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{g as a,h as b,i as c,j as d,k as e,l as f,m as g,n as h,o as i}from"./chunk-F64RUBVI.js";import"./chunk-U2DTY6MN.js";import"./chunk-FSUN26PR.js";export{a as existing,f as filesUnder,b as isFile,c as isFolder,h as limits,e as readProjectFile,d as readSaved,g as readText,i as tooDeep};
