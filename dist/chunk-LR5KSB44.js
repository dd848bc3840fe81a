import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a}from"./chunk-OO6UHCRS.js";import"./chunk-ORAPB3BL.js";import"./chunk-XUDOAPPT.js";import"./chunk-CN4W6V2V.js";import"./chunk-BHI3M6XH.js";import"./chunk-FSUN26PR.js";export{a as openHost};
