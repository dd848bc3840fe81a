import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a}from"./chunk-7HEKE57S.js";import"./chunk-FSUN26PR.js";export{a as writeWhole};
