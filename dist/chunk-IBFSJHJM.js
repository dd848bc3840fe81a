import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as c}from"./chunk-Q4H5Q5GG.js";import{e as u}from"./chunk-LURSJELR.js";function y(o){let{rubric:t}=o,r=c(o),m=(t?.examples??[]).map(({answer:s,answers:e,why:a})=>{let l=e.flatMap((f,g)=>f?[]:g+1);return`Example (${l.length>0?`no to ${l.join(", ")}`:"yes to all"}): ${s.trim()}${a?`
  ${a}`:""}`}),n=t?.questions.length??0,i=t?.questions.filter((s,e)=>u(e/n,t.bar)).length??0,p=r.length>n?", and to every other":"",$=i<n?`at least ${i} of questions 1 to ${n}${p}`:"every question",d=r.map(({text:s},e)=>`${e+1}. ${s}`);return[...m,...d,`A pass needs yes to ${$}.`].join(`
`)}export{y as a};
