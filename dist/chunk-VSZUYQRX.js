import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{b as s}from"./chunk-PHN6TWH2.js";import{d as r}from"./chunk-2EJZOATA.js";import{b as n}from"./chunk-UV7WGUHE.js";function p({prompt:t,judging:e}){if(!e)return t;let o=`Reply with one JSON object that follows this schema:
${JSON.stringify(e.schema)}`;return[e.instructions,o,t].join(`

`)}async function u(t,e){let o=await r(t,e),c=await n(o);return{schema:o,fault:i=>s("output_schema",()=>c(i))}}var f=t=>`Reply with JSON that follows this schema:
${JSON.stringify(t)}`;export{p as a,u as b,f as c};
