import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b,c,d,e}from"./chunk-VMDPGB5R.js";import"./chunk-26FFYP6Z.js";import"./chunk-FSUN26PR.js";export{c as parseJson,e as parseStored,a as readText,d as refuseNewerFormat,b as writeWhole};
