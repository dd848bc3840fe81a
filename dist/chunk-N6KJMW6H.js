import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a}from"./chunk-D77RJNJD.js";import"./chunk-NUAE6KBR.js";import"./chunk-UPOE5VS4.js";import"./chunk-FSUN26PR.js";export default a();
