import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var o=class extends Error{source;transcript;constructor(r,t,n){super(t),this.source=r,this.transcript=n}},s=class extends Error{code;constructor(r,t){super(t),this.code=r}},i=class extends Error{};export{o as a,s as b,i as c};
