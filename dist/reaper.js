import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{e as t}from"./chunk-BHI3M6XH.js";import{a as e}from"./chunk-PECOR5Q7.js";import"./chunk-FSUN26PR.js";var o=new Set;try{for await(let r of e(process.stdin)){let[f,s]=JSON.parse(r);o[f](s)}}finally{t(o)}
