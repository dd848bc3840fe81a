import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
function a({file:r,line:e,message:o,fix:s}){return`${r?`${r}${e?`:${e}`:""}: `:""}${o}
  fix: ${s}`}var n=class extends Error{name="UsageError";problems;constructor(e){let o=[e].flat();super(o.map(a).join(`
`)),this.problems=o}},p=r=>r instanceof Error?r.message:String(r),t=class extends Error{source;transcript;constructor(e,o,s){super(o),this.source=e,this.transcript=s}},i=class extends Error{code;constructor(e,o){super(o),this.code=e}},c=class extends Error{};export{a,n as b,p as c,t as d,i as e,c as f};
