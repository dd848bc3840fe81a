import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
function t({file:e,line:r,message:n,fix:s}){return`${e?`${e}${r?`:${r}`:""}: `:""}${n}
  fix: ${s}`}var o=class extends Error{name="UsageError";problems;constructor(r){let n=[r].flat();super(n.map(t).join(`
`)),this.problems=n}},i=e=>e instanceof Error?e.message:String(e);export{t as a,o as b,i as c};
