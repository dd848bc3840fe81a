import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b,c,d,e,f}from"./chunk-KG4THLGD.js";import"./chunk-A6TBYTMQ.js";import"./chunk-VB7QY7MY.js";import"./chunk-FSUN26PR.js";export{e as foundNothingToRun,f as headline,d as isNotEvaluated,b as named,c as passing,a as scriptedNotice};
