import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as n,b as s,d as i}from"./chunk-Y4Z7DEVU.js";import{b as a,c as p,d as m}from"./chunk-3GFEJCSD.js";import{b as e}from"./chunk-26FFYP6Z.js";import{join as f}from"node:path";function w({rows:r,...t}){let o=r.map(u=>`
    ${JSON.stringify(u)}`);return`${JSON.stringify(t,null,2).slice(0,-2)},
  "rows": [${o.join(",")}
  ]
}
`}var d=({id:r})=>a("reports",`${r}.json`);async function y(r,t){let o=p(r,"reports",`${t.id}.json`);await s(f(r,o),w(t))}async function c(r){let t=await n(r);if(t!==void 0)return t;throw new e({file:r,message:"There is no such file.",fix:"Name a report that `--out` wrote."})}async function l(r){let t=i(await c(r),r);if(Array.isArray(t.rows)&&t.mode)return t;throw new e({file:r,message:"This is not a report.",fix:"Name a report that `--out` wrote."})}function j(r){let[t]=m(r,"reports",".json");if(t)return f(r,t);throw new e({message:"There is no report yet.",fix:"Run `passbar run` first, or name a report."})}export{w as a,d as b,y as c,c as d,l as e,j as f};
