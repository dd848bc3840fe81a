import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{e as a}from"./chunk-2JTL2EXT.js";import"./chunk-FUY5IBWN.js";import"./chunk-W6W2PYAG.js";import"./chunk-A6TBYTMQ.js";import"./chunk-VB7QY7MY.js";import"./chunk-MSYV7ASA.js";import"./chunk-FSUN26PR.js";export{a as renderNight};
