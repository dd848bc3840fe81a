import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{c as y,d as u,g as h}from"./chunk-NZU2535R.js";import"./chunk-VULSGUVG.js";import"./chunk-FUY5IBWN.js";import"./chunk-ASJOVYYD.js";import{a as l}from"./chunk-G3I6UNXN.js";import"./chunk-4JRVS73U.js";import{b as g}from"./chunk-Y4Z7DEVU.js";import"./chunk-3GFEJCSD.js";import{c as f}from"./chunk-A6TBYTMQ.js";import"./chunk-ZR7SDTYC.js";import{b as c,c as d}from"./chunk-26FFYP6Z.js";import{d as m}from"./chunk-VB7QY7MY.js";import"./chunk-PECOR5Q7.js";import"./chunk-FSUN26PR.js";import{existsSync as b}from"node:fs";import{readFile as x}from"node:fs/promises";import{resolve as E}from"node:path";var w=(e,r)=>`<script type="application/json" id="${e}">${JSON.stringify(r).replaceAll("<","\\u003c")}</script>`;async function $(e){let r=await crypto.subtle.digest("SHA-256",new TextEncoder().encode(e));return`'sha256-${btoa(String.fromCharCode(...new Uint8Array(r)))}'`}async function P({report:e,trend:r,entries:t,script:n,style:i}){return`<!doctype html>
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
${e.rows.map(({id:o},s)=>w(`entries-${s}`,t.get(o)??[])).join(`
`)}
<script>${n}</script>
</body>
</html>
`}var J=5e4,O=3e7;async function R({root:e,log:r},{journal:t}){let n=new Map;if(!t)return n;b(E(e,t))||r.note(`${t} is missing, so the page has answers but no transcripts.`);let i=(s,p)=>typeof p=="string"?m(p,J):p,{entries:a,leftOut:o}=await l(e,t,O,i);for(let s of a)n.has(s.case)||n.set(s.case,[]),n.get(s.case)?.push(s);return o>0&&r.note(`${f(o,"transcript")} did not fit in the page; ${t} has them all.`),n}async function k({root:e,evals:r},t){if(typeof t=="object")return t;if(t===void 0||b(t))return h(t??u(e,r));throw new c({file:t,message:"no such file",fix:"name a history that `passbar drift` wrote"})}var S=e=>x(new URL(e,import.meta.url),"utf8");async function q(e,{report:r,out:t,history:n}){let i=await k(e,n),a=await P({report:{...r,shard:r.shard&&{...r.shard,journal:void 0}},trend:i.nights.length>0?y(i):void 0,entries:await R(e,r),script:await S("page.js"),style:await S("page.css")});await g(t,a).catch(o=>{throw new c({file:t,message:d(o),fix:"name a file that can be written"})})}export{q as writeView};
