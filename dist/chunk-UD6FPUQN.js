import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
function p({name:a,arguments:l,result:n,error:r,subagent:s},i){return JSON.stringify({name:a,arguments:l,subagent:s,error:r,result:i?n:void 0})}function C(a,l,n){let{answer:r,output:s,messages:i,tool_calls:t,diff:o}=l,e={task:a,answer:r};if(s!==void 0&&JSON.stringify(s)!==r&&(e.output=JSON.stringify(s,null,2)),n==="answer")return e;if(n==="trace"){let u=i.filter(({role:c,text:g})=>c==="tool"?t.length===0:g!==a);e.messages=u.map(c=>JSON.stringify(c)).join(`
`)||"(none)"}e.tool_calls=t.map(u=>p(u,n==="trace")).join(`
`)||"(none)";let f=o?.files.map(({status:u,from:c,path:g})=>`${u}: ${c?`${c} -> `:""}${g}`)??[];return e.diff=f.length>0?`${f.join(`
`)}

${o?.patch}`:"(no file changed)",e}function d(a,l,n){let r=[],s=Object.entries(C(a,l,n)).map(([i,t])=>{let o=t.length-8e4;if(o<=0)return[i,t];r.push(`${i}: the middle ${o} of ${t.length} characters were left out`);let e=t.slice(0,8e4/2).replace(new RegExp("\\p{Surrogate}$","u"),""),f=t.slice(-8e4/2).replace(new RegExp("^\\p{Surrogate}","u"),"");return[i,`${e}
[${o} characters left out]
${f}`]});return{material:Object.fromEntries(s),cut:r.join("; ")||void 0}}export{d as a};
