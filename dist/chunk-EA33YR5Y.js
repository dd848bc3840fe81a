import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var c=/[^\P{Cc}\n\t]|[\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu,o=/\u001b\[[\d;]*m/g,i=/\r\n?|[\u0085\u2028\u2029]/g,p=new RegExp("^(?:[^\\S\\n\\r]|[\\u0085\\p{DI}])*:(?=\\p{DI}*:)|#\\p{DI}*#(?=\\p{DI}*\\[)","gmu"),u=n=>n.replace(p,"$& "),e=n=>u(n.replace(i,`
`).replace(o,"").replace(c,"\uFFFD")),l=n=>e(n).replace(/\s+/g," ").trim(),g=(n,r)=>n.length<=r?n:`${n.slice(0,r-1).replace(new RegExp("\\p{Cs}$","u"),"")}\u2026`;function a(n,r,s){let t=e(g(n.trim(),s)).split(`
`);return(t.length>r?[...t.slice(0,r),"\u2026"]:t).join(`
`)}export{u as a,e as b,l as c,g as d,a as e};
