import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b,c}from"./chunk-UIJYRCAZ.js";import"./chunk-EA33YR5Y.js";import"./chunk-MSYV7ASA.js";import"./chunk-FSUN26PR.js";export{a as paint,c as renderTable,b as widthOf};
