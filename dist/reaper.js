import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{e}from"./chunk-BHI3M6XH.js";import"./chunk-FSUN26PR.js";import{createInterface as n}from"node:readline";var t=new Set;try{for await(let o of n({input:process.stdin})){let[r,f]=JSON.parse(o);t[r](f)}}finally{e(t)}
