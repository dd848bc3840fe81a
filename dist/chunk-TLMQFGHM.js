import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as c}from"./chunk-MT5MAPYU.js";import{a}from"./chunk-WQJCABI6.js";import{b as e}from"./chunk-5ONHAOUV.js";async function s(m,r){let t=await c(m,r),i=await a(t);return{schema:t,fault:o=>e("output_schema",()=>i(o))}}export{s as a};
