import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b,c,d,e,f}from"./chunk-6REAMP6S.js";import"./chunk-Y4Z7DEVU.js";import"./chunk-3GFEJCSD.js";import"./chunk-26FFYP6Z.js";import"./chunk-FSUN26PR.js";export{a as formatReport,b as keptReportPath,f as latestReport,e as readReport,d as readReportText,c as saveReport};
