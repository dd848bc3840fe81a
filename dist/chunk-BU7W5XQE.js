import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b}from"./chunk-4V37CUNE.js";import"./chunk-U2DTY6MN.js";import"./chunk-M4MCEJNN.js";import"./chunk-FSUN26PR.js";export{a as baseAt,b as mergeBase};
