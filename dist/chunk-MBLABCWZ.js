import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{c as a,d as b,e as c}from"./chunk-TECJ4OTJ.js";import"./chunk-Y4Z7DEVU.js";import"./chunk-26FFYP6Z.js";import"./chunk-FSUN26PR.js";export{c as opener,a as publicKeyFile,b as sealer};
