import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as m}from"./chunk-HEJGMJUD.js";import"./chunk-2HU6R3RF.js";import{b as d,c as f,f as c}from"./chunk-SLMU546O.js";import{f as s}from"./chunk-Y2DKFZ43.js";import{a as t}from"./chunk-UIJYRCAZ.js";import"./chunk-WGOL4VB7.js";import"./chunk-EA33YR5Y.js";import"./chunk-MSYV7ASA.js";import"./chunk-FSUN26PR.js";function R({title:a,edit:r,report:i,night:o},{color:e}){let{verdict:p,why:g}=s(i),$=r&&[t(e,"dim",r.file),t(e,"red",`- ${r.from}`),t(e,"green",`+ ${r.to}`)],l=d(i).findings.flatMap(n=>[t(e,"red",`\u2717 ${n.row.id}`),...[...c(n),`answer: ${n.miss?.answer}`].map(v=>`  ${v}`)]),h=i.rows.filter(({status:n})=>n==="flaky").map(n=>`Noise does not block. In ${n.id}, ${f(n)}.`),b=[t(e,"bold",t(e,i.verdict==="pass"?"green":"red",`${p}: ${g}`)),...i.verdict==="pass"?h:l],u=[$?.join(`
`),b.join(`
`),o&&m(o,{color:e})];return`${t(e,"bold",a)}

${u.filter(Boolean).join(`

`).replace(/^(?=.)/gm,"   ")}
`}export{R as renderScene};
