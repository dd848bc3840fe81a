import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var o=class extends Error{source;transcript;constructor(r,e,i){super(e),this.source=r,this.transcript=i}},s=class extends Error{code;constructor(r,e){super(e),this.code=r}},n=class extends Error{};export{o as a,s as b,n as c};
