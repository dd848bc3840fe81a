import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as j}from"./chunk-KG4THLGD.js";import{a as p,c as d}from"./chunk-W6W2PYAG.js";import{a,e as l,h as b}from"./chunk-A6TBYTMQ.js";import{b as f,c,d as u}from"./chunk-VB7QY7MY.js";var $=50,h=({kappa:n})=>n?.toFixed(2)??"\u2013";function y(n,[t,s],e){let o=[`${s}: pass`,`${s}: fail`],i=[[`${t}: pass`,a(n.both_pass),a(n.false_fail)],[`${t}: fail`,a(n.false_pass),a(n.both_fail)]];return d(["",...o],i,{...e,right:o})}function k({disagreements:n},t){let s=n.slice(0,$).flatMap(({id:o,category:i,judge:g,note:r})=>[`${t(g==="pass")}  ${c(o)} (${c(i)})`,...(r?.split(`
`)??[]).map(m=>`  ${u(c(m),400)}`)]),e=n.length-$;return[...s,...e>0?[`\u2026 and ${a(e)} more.`]:[]].join(`
`)}var A=n=>`Agreement ${l(n.agreement)} (${a(n.both_pass+n.both_fail)} of ${a(n.items)}), Cohen's kappa ${n.kappa===null?"undefined (every verdict is the same)":h(n)}.`;function _(n,t){let s=["Items","Agreement","False passes","False fails","Kappa"],e=Object.entries(n.by_category),o=[...e.length>1?e:[],["overall",n]].map(([r,m])=>[r,a(m.items),l(m.agreement),a(m.false_pass),a(m.false_fail),h(m)]),i=n.trusted?p(t.color,"green","The judge is trusted."):p(t.color,"red",`The judge is not trusted: ${c(n.doubts.join(", and "))}.`);return[y(n,["human","judge"],t),d(["Category",...s],o,{...t,right:s}),k(n,r=>p(t.color,r?"red":"yellow",r?"false pass":"false fail")),n.warnings.map(r=>`warning: ${c(r)}`).join(`
`),`${A(n)}
${i}`].filter(Boolean).join(`

`)}function T(n,t,s){if("faults"in n)return["Inconclusive: not every item got a verdict, so nothing was written.",...n.faults.slice(0,$).map(w=>`  - ${c(w)}`)].join(`
`);let{assessment:e,file:o,cost:i}=n,g=`Judging took ${a(i.tokens)} tokens (cost: ${b(i.usd)}).`,r=`Wrote ${o}; commit it with the labels. ${g}`;return[_(e,s),r,...t?[j]:[]].join(`
`)}function F(n,t){let[s,e]=n.names.map(c),o=i=>i?`${s}: fail, ${e}: pass`:`${s}: pass, ${e}: fail`;return[y(n,n.names,t),k(n,o),A(n)].filter(Boolean).join(`

`)}function I(n,t,s,{color:e}){let o=p(e,"dim","\u2502"),i=Object.entries(t).map(([r,m])=>`${p(e,"cyan",c(r).replace("_"," "))}
${f(m.trimEnd()).replace(/^/gm,`${o} `)}`),g=`${p(e,"cyan","rubric")}
${f(s)}`;return[p(e,"bold",c(n)),...i,g].join(`

`)}export{_ as a,T as b,F as c,I as d};
