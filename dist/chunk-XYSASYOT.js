import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
function p({name:i,arguments:c,result:n,error:s,subagent:r},a){return JSON.stringify({name:i,arguments:c,subagent:r,error:s,result:a?n:void 0})}function d(i,c,n){let{answer:s,output:r,messages:a,tool_calls:t,diff:o}=c,e={task:i,answer:s};if(r!==void 0&&JSON.stringify(r)!==s&&(e.output=JSON.stringify(r,null,2)),n==="answer")return e;if(n==="trace"){let u=a.filter(({role:l,text:g})=>l==="tool"?t.length===0:g!==i);e.messages=u.map(l=>JSON.stringify(l)).join(`
`)||"(none)"}e.tool_calls=t.map(u=>p(u,n==="trace")).join(`
`)||"(none)";let f=o?.files.map(({status:u,from:l,path:g})=>`${u}: ${l?`${l} -> `:""}${g}`)??[];return e.diff=f.length>0?`${f.join(`
`)}

${o?.patch}`:"(no file changed)",e}function C(i,c,n){let s=[],r=Object.entries(d(i,c,n)).map(([a,t])=>{let o=t.length-8e4;if(o<=0)return[a,t];s.push(`${a}: the middle ${o} of ${t.length} characters were left out`);let e=t.slice(0,8e4/2).replace(new RegExp("\\p{Surrogate}$","u"),""),f=t.slice(-8e4/2).replace(new RegExp("^\\p{Surrogate}","u"),"");return[a,`${e}
[${o} characters left out]
${f}`]});return{material:Object.fromEntries(r),cut:s.join("; ")||void 0}}export{C as a};
