import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b,c,d,e,f}from"./chunk-Y2DKFZ43.js";import"./chunk-WGOL4VB7.js";import"./chunk-EA33YR5Y.js";import"./chunk-FSUN26PR.js";export{e as foundNothingToRun,f as headline,d as isNotEvaluated,b as named,c as passing,a as scriptedNotice};
