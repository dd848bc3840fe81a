import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b,c,d}from"./chunk-Y4Z7DEVU.js";import"./chunk-26FFYP6Z.js";import"./chunk-FSUN26PR.js";export{d as parseStored,a as readText,c as refuseNewerFormat,b as writeWhole};
