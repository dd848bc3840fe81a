import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a}from"./chunk-HEJGMJUD.js";import"./chunk-2HU6R3RF.js";import"./chunk-UIJYRCAZ.js";import"./chunk-WGOL4VB7.js";import"./chunk-EA33YR5Y.js";import"./chunk-MSYV7ASA.js";import"./chunk-FSUN26PR.js";export{a as renderNight};
