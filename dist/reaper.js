import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as t}from"./chunk-ZF4OYOB3.js";import{b as e}from"./chunk-ZQOZ42CZ.js";import"./chunk-FSUN26PR.js";var o=new Set;try{for await(let r of t(process.stdin)){let[f,s]=JSON.parse(r);o[f](s)}}finally{e(o)}
