import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a}from"./chunk-GJY3QF5A.js";import"./chunk-AXGITDPK.js";import"./chunk-U2DTY6MN.js";import"./chunk-ZQOZ42CZ.js";import"./chunk-FSUN26PR.js";export{a as openHost};
