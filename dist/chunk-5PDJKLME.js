import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as h}from"./chunk-Y2DKFZ43.js";import{a as p,c as d}from"./chunk-UIJYRCAZ.js";import{a,e as g,h as b}from"./chunk-WGOL4VB7.js";import{b as f,c as m,d as u}from"./chunk-EA33YR5Y.js";var $=50,j=({kappa:n})=>n?.toFixed(2)??"\u2013";function y(n,[t,s],e){let o=[`${s}: pass`,`${s}: fail`],i=[[`${t}: pass`,a(n.both_pass),a(n.false_fail)],[`${t}: fail`,a(n.false_pass),a(n.both_fail)]];return d(["",...o],i,{...e,right:o})}function k({disagreements:n},t){let s=n.slice(0,$).flatMap(({id:o,category:i,judge:l,note:r})=>[`${t(l==="pass")}  ${m(o)} (${m(i)})`,...(r?.split(`
`)??[]).map(c=>`  ${u(m(c),400)}`)]),e=n.length-$;return[...s,...e>0?[`\u2026 and ${a(e)} more.`]:[]].join(`
`)}var A=n=>`Agreement ${g(n.agreement)} (${a(n.both_pass+n.both_fail)} of ${a(n.items)}), Cohen's kappa ${n.kappa===null?"undefined (every verdict is the same)":j(n)}.`;function _(n,t){let s=["Items","Agreement","False passes","False fails","Kappa"],e=Object.entries(n.by_category),o=[...e.length>1?e:[],["overall",n]].map(([r,c])=>[r,a(c.items),g(c.agreement),a(c.false_pass),a(c.false_fail),j(c)]),i=n.trusted?p(t.color,"green","The judge is trusted."):p(t.color,"red",`The judge is not trusted: ${m(n.doubts.join(", and "))}.`);return[y(n,["human","judge"],t),d(["Category",...s],o,{...t,right:s}),k(n,r=>p(t.color,r?"red":"yellow",r?"false pass":"false fail")),n.warnings.map(r=>`warning: ${m(r)}`).join(`
`),`${A(n)}
${i}`].filter(Boolean).join(`

`)}function T(n,t,s){if("faults"in n)return["Inconclusive: not every item got a verdict, so nothing was written.",...n.faults.slice(0,$).map(w=>`  - ${m(w)}`)].join(`
`);let{assessment:e,file:o,cost:i}=n,l=`Judging took ${a(i.tokens)} tokens (cost: ${b(i.usd)}).`,r=`Wrote ${o}; commit it with the labels. ${l}`;return[_(e,s),r,...t?[h]:[]].join(`
`)}function F(n,t){let[s,e]=n.names.map(m),o=i=>i?`${s}: fail, ${e}: pass`:`${s}: pass, ${e}: fail`;return[y(n,n.names,t),k(n,o),A(n)].filter(Boolean).join(`

`)}function I(n,t,s,{color:e}){let o=p(e,"dim","\u2502"),i=Object.entries(t).map(([r,c])=>`${p(e,"cyan",m(r).replace("_"," "))}
${f(c.trimEnd()).replace(/^/gm,`${o} `)}`),l=`${p(e,"cyan","rubric")}
${f(s)}`;return[p(e,"bold",m(n)),...i,l].join(`

`)}export{_ as a,T as b,F as c,I as d};
