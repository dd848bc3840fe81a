import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a}from"./chunk-SKCBFLYC.js";import"./chunk-ORAPB3BL.js";import"./chunk-XUDOAPPT.js";import"./chunk-KC3H3GUQ.js";import"./chunk-BHI3M6XH.js";import"./chunk-FSUN26PR.js";export{a as openHost};
