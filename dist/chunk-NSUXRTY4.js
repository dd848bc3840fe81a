import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{b as g,d as l,g as u}from"./chunk-KBGENE4Y.js";import"./chunk-2HU6R3RF.js";import"./chunk-ASJOVYYD.js";import{d as h}from"./chunk-TLH6AID4.js";import"./chunk-25VVQRX5.js";import"./chunk-OGY6KE4I.js";import"./chunk-FQLR5ACY.js";import"./chunk-F64RUBVI.js";import{a as y}from"./chunk-7HEKE57S.js";import"./chunk-QFD7A57I.js";import{c as f}from"./chunk-WGOL4VB7.js";import{d}from"./chunk-EA33YR5Y.js";import{b as c,c as m}from"./chunk-U2DTY6MN.js";import"./chunk-ZF4OYOB3.js";import"./chunk-ZQOZ42CZ.js";import"./chunk-FSUN26PR.js";import{existsSync as b}from"node:fs";import{readFile as x}from"node:fs/promises";import{resolve as E}from"node:path";var w=(e,r)=>`<script type="application/json" id="${e}">${JSON.stringify(r).replaceAll("<","\\u003c")}</script>`;async function $(e){let r=await crypto.subtle.digest("SHA-256",new TextEncoder().encode(e));return`'sha256-${btoa(String.fromCharCode(...new Uint8Array(r)))}'`}async function P({report:e,trend:r,entries:t,script:n,style:i}){return`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${["default-src 'none'",`script-src ${await $(n)}`,`style-src ${await $(i)}`,"base-uri 'none'","form-action 'none'"].join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>passbar</title>
<style>${i}</style>
</head>
<body>
<noscript>This report needs JavaScript. It uses no network.</noscript>
${w("data",{report:e,trend:r})}
${e.rows.map(({id:s},o)=>w(`entries-${o}`,t.get(s)??[])).join(`
`)}
<script>${n}</script>
</body>
</html>
`}var J=5e4,O=3e7;async function R({root:e,log:r},{journal:t}){let n=new Map;if(!t)return n;b(E(e,t))||r.note(`${t} is missing, so the page has answers but no transcripts.`);let i=(o,p)=>typeof p=="string"?d(p,J):p,{entries:a,leftOut:s}=await h(e,t,O,i);for(let o of a)n.has(o.case)||n.set(o.case,[]),n.get(o.case)?.push(o);return s>0&&r.note(`${f(s,"transcript")} did not fit in the page; ${t} has them all.`),n}async function k({root:e,evals:r},t){if(typeof t=="object")return t;if(t===void 0||b(t))return u(t??l(e,r));throw new c({file:t,message:"no such file",fix:"name a history that `passbar drift` wrote"})}var S=e=>x(new URL(e,import.meta.url),"utf8");async function q(e,{report:r,out:t,history:n}){let i=await k(e,n),a=await P({report:{...r,shard:r.shard&&{...r.shard,journal:void 0}},trend:i.nights.length>0?g(i):void 0,entries:await R(e,r),script:await S("page.js"),style:await S("page.css")});await y(t,a).catch(s=>{throw new c({file:t,message:m(s),fix:"name a file that can be written"})})}export{q as writeView};
