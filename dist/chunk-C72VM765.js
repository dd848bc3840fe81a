import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{c as a,d as b,e as c}from"./chunk-CDI7IQCM.js";import"./chunk-FQLR5ACY.js";import"./chunk-F64RUBVI.js";import"./chunk-U2DTY6MN.js";import"./chunk-FSUN26PR.js";export{c as opener,a as publicKeyFile,b as sealer};
