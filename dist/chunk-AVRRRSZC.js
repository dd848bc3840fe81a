import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b}from"./chunk-MTPBFK4C.js";import"./chunk-26FFYP6Z.js";import"./chunk-RBSHCWE6.js";import"./chunk-FSUN26PR.js";export{a as baseAt,b as mergeBase};
