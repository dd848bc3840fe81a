import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as p,c as d}from"./shared-report-terminal-table.js";import{ya as y}from"./shared-store-recordings.js";import{J as j,c as a,g as l,j as b,n as f,o as c,p as u}from"./shared-core-policy.js";var $=50,h=({kappa:e})=>e?.toFixed(2)??"\u2013";function k(e,[n,s],t){let o=[`${s}: pass`,`${s}: fail`],i=[[`${n}: pass`,a(e.both_pass),a(e.false_fail)],[`${n}: fail`,a(e.false_pass),a(e.both_fail)]];return d(["",...o],i,{...t,right:o})}function A({disagreements:e},n){return[...e.slice(0,$).flatMap(({id:t,category:o,judge:i,note:g})=>[`${n(i==="pass")}  ${c(t)} (${c(o)})`,...(g?.split(`
`)??[]).map(r=>`  ${u(c(r),400)}`)]),...j(e,$)].join(`
`)}var w=e=>`Agreement ${l(e.agreement)} (${a(e.both_pass+e.both_fail)} of ${a(e.items)}), Cohen's kappa ${e.kappa===null?"undefined (every verdict is the same)":h(e)}.`;function x(e,n){let s=["Items","Agreement","False passes","False fails","Kappa"],t=Object.entries(e.by_category),o=[...t.length>1?t:[],["overall",e]].map(([r,m])=>[r,a(m.items),l(m.agreement),a(m.false_pass),a(m.false_fail),h(m)]),i=e.trusted?p(n.color,"green","The judge is trusted."):p(n.color,"red",`The judge is not trusted: ${c(e.doubts.join(", and "))}.`);return[k(e,["human","judge"],n),d(["Category",...s],o,{...n,right:s}),A(e,r=>p(n.color,r?"red":"yellow",r?"false pass":"false fail")),e.warnings.map(r=>`warning: ${c(r)}`).join(`
`),`${w(e)}
${i}`].filter(Boolean).join(`

`)}function F(e,n,s){if("failures"in e)return["Inconclusive: not every item got a verdict, so nothing was written.",...e.failures.slice(0,$).map(L=>`  - ${c(L)}`)].join(`
`);let{assessment:t,file:o,cost:i}=e,g=`Judging took ${a(i.tokens)} tokens (cost: ${b(i.usd)}).`,r=`Wrote ${o}; commit it with the labels. ${g}`;return[x(t,s),r,...n?[y]:[]].join(`
`)}function I(e,n){let[s,t]=e.names.map(c),o=i=>i?`${s}: fail, ${t}: pass`:`${s}: pass, ${t}: fail`;return[k(e,e.names,n),A(e,o),w(e)].filter(Boolean).join(`

`)}function M(e,n,s,{color:t}){let o=p(t,"dim","\u2502"),i=Object.entries(n).map(([r,m])=>`${p(t,"cyan",c(r).replace("_"," "))}
${f(m.trimEnd()).replace(/^/gm,`${o} `)}`),g=`${p(t,"cyan","rubric")}
${f(s)}`;return[p(t,"bold",c(e)),...i,g].join(`

`)}export{x as a,F as b,I as c,M as d};
