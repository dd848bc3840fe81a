import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as c}from"./chunk-IZUQQWZP.js";import{a}from"./chunk-E7J5NZPX.js";import{b as e}from"./chunk-23K3BUJY.js";async function s(m,r){let t=await c(m,r),i=await a(t);return{schema:t,fault:o=>e("output_schema",()=>i(o))}}export{s as a};
