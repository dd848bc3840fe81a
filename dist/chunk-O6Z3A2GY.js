import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{b as i}from"./chunk-FQLR5ACY.js";import{m as n}from"./chunk-F64RUBVI.js";import{a as s}from"./chunk-7HEKE57S.js";import{b as a,c as p,d as m}from"./chunk-QFD7A57I.js";import{b as e}from"./chunk-U2DTY6MN.js";import{join as f}from"node:path";function u({rows:r,...t}){let o=r.map(c=>`
    ${JSON.stringify(c)}`);return`${JSON.stringify(t,null,2).slice(0,-2)},
  "rows": [${o.join(",")}
  ]
}
`}var l=({id:r})=>a("reports",`${r}.json`);async function j(r,t){let o=p(r,"reports",`${t.id}.json`);await s(f(r,o),u(t))}async function w(r){let t=await n(r);if(t!==void 0)return t;throw new e({file:r,message:"There is no such file.",fix:"Name a report that `--out` wrote."})}async function P(r){let t=i(await w(r),r);if(Array.isArray(t.rows)&&t.mode)return t;throw new e({file:r,message:"This is not a report.",fix:"Name a report that `--out` wrote."})}function T(r){let[t]=m(r,"reports",".json");if(t)return f(r,t);throw new e({message:"There is no report yet.",fix:"Run `passbar run` first, or name a report."})}export{u as a,l as b,j as c,w as d,P as e,T as f};
