import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{e as a}from"./chunk-2JTL2EXT.js";import"./chunk-FUY5IBWN.js";import{b as d,c as f,f as m}from"./chunk-JSKTFTT5.js";import{f as s}from"./chunk-KG4THLGD.js";import{a as t}from"./chunk-W6W2PYAG.js";import"./chunk-A6TBYTMQ.js";import"./chunk-VB7QY7MY.js";import"./chunk-MSYV7ASA.js";import"./chunk-FSUN26PR.js";function R({title:c,edit:r,report:i,night:o},{color:e}){let{verdict:p,why:g}=s(i),$=r&&[t(e,"dim",r.file),t(e,"red",`- ${r.from}`),t(e,"green",`+ ${r.to}`)],l=d(i).findings.flatMap(n=>[t(e,"red",`\u2717 ${n.row.id}`),...[...m(n),`answer: ${n.miss?.answer}`].map(v=>`  ${v}`)]),h=i.rows.filter(({status:n})=>n==="flaky").map(n=>`Noise does not block. In ${n.id}, ${f(n)}.`),b=[t(e,"bold",t(e,i.verdict==="pass"?"green":"red",`${p}: ${g}`)),...i.verdict==="pass"?h:l],u=[$?.join(`
`),b.join(`
`),o&&a(o,{color:e})];return`${t(e,"bold",c)}

${u.filter(Boolean).join(`

`).replace(/^(?=.)/gm,"   ")}
`}export{R as renderScene};
