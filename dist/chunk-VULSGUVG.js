import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var u={format:1,nights:[]},i=14,o=730;function a(r,n){return[...r.filter(({id:t})=>t!==n.id),n].sort((t,e)=>`${t.at} ${t.id}`<`${e.at} ${e.id}`?-1:1).slice(-o).map((t,e,s)=>t.counts&&e<s.length-i?{...t,counts:void 0}:t)}export{u as a,i as b,a as c};
