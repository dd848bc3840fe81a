import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a as i}from"./chunk-ZR7SDTYC.js";import{createHash as o}from"node:crypto";import{readFileSync as c}from"node:fs";var e=n=>o("sha256").update(n).digest("hex").slice(0,24);function f(n,t){if(!i(t))return t;let r=Object.keys(t);return r.length<2?t:Object.fromEntries(r.sort().map(s=>[s,t[s]]))}var l=n=>e(JSON.stringify(n??null,f));function m(n){let t=c(n);if(t.includes(0))return e(t);let r=t.toString("latin1").replace(/^\xEF\xBB\xBF/,"");return e(r.replaceAll(`\r
`,`
`))}export{l as a,m as b};
