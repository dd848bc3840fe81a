import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as o}from"./chunk-25VVQRX5.js";import{createHash as c}from"node:crypto";import{existsSync as g,readFileSync as p,statSync as f}from"node:fs";import{join as i}from"node:path";var e=n=>c("sha256").update(n).digest("hex").slice(0,24);function m(n,t){if(!o(t))return t;let s=Object.keys(t);return s.length<2?t:Object.fromEntries(s.sort().map(r=>[r,t[r]]))}var u=n=>e(JSON.stringify(n??null,m));function a(n){let t=p(n);if(t.includes(0))return e(t);let s=t.toString("latin1").replace(/^\xEF\xBB\xBF/,"");return e(s.replaceAll(`\r
`,`
`))}function d(n,t){let s=t.filter(r=>g(i(n,r))&&f(i(n,r)).isFile());return u(s.sort().map(r=>[r,a(i(n,r))]))}export{u as a,a as b,d as c};
