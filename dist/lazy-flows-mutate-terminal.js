import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as M,b as P,c as h,d as n}from"./shared-report-terminal-terminal.js";import{a as i,c as g}from"./shared-report-terminal-table.js";import"./shared-report-advice.js";import"./shared-report-weakenings.js";import"./shared-flows-run-run.js";import{Ea as C,mb as x,qa as y,ta as v,ua as j,va as w,wa as f,xa as L,ya as T}from"./shared-store-recordings.js";import"./shared-ajv-dist-ajv.js";import"./shared-ajv-dist-vocabularies-draft7.js";import"./shared-ajv-dist-vocabularies-metadata.js";import{G as $,m as R,o as d}from"./shared-core-policy.js";import"./shared-system-imports-javascript.js";import"./shared-jsonc-parser-lib-esm-main.js";import"./shared-text-values.js";import"./shared-system-lines.js";import"./shared-string-width-index.js";import"./shared-picomatch-index.js";import"./shared-esbuild.js";var B=(e,{width:o})=>$(L(e),Math.max(30,Math.min(80,o-45)));function z(e,o,t){let{color:l}=t;return[...f(e).map(([a,u])=>{let p=u.map(c=>[String(c.line),B(c,t)]);return`${i(l,"bold",d(a))}
${g(["Line","Rule"],p,{color:l,right:["Line"]})}`}),...o.map(a=>n("",a,t))].join(`

`)}function A(e,o){let{mutants:t=[],guard_nothing:l=[]}=e,{color:s}=o,a=f(t).map(([r,b])=>{let N=b.map(m=>[String(m.line),P(j[m.status]),B(m,o),m.caught_by.join(", ")]),S=g(["Line","Result","Rule","Caught by"],N,{color:s,right:["Line"]});return`${i(s,"bold",d(r))}: ${w(b)}
${S}`}),{verdict:u,why:p}=C(e),c=[...a,t.some(({status:r})=>r==="survived")&&n("",`${v} \`passbar suggest\` drafts cases for those rules.`,o),l.length>0&&n("",`Cases that guard none of these rules: ${l.join(", ")}.`,o),h(e.warnings,({message:r})=>n("warning: ",r,o)).join(`
`),t.length>0&&`Ran ${x(e)}.`,[i(s,"bold",i(s,M[y[e.verdict]],n("",`${u}: ${p}`,o))),...h(e.reasons,({message:r})=>n("  - ",r,o)),...e.scripted?[i(s,"cyan",T)]:[]].join(`
`)];return R(c.filter(Boolean).join(`

`))}export{A as renderMutation,z as renderRules};
