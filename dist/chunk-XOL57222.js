import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{c as y,d as u,g as w}from"./chunk-GHYUPAQ4.js";import"./chunk-FUY5IBWN.js";import"./chunk-VULSGUVG.js";import"./chunk-ASJOVYYD.js";import{c as h}from"./chunk-RKKBZHM4.js";import{b as l}from"./chunk-VMDPGB5R.js";import"./chunk-3GFEJCSD.js";import{c as m}from"./chunk-A6TBYTMQ.js";import"./chunk-ZR7SDTYC.js";import{b as c,c as g}from"./chunk-26FFYP6Z.js";import{d}from"./chunk-VB7QY7MY.js";import"./chunk-FSUN26PR.js";import{existsSync as J}from"node:fs";import{readFile as E}from"node:fs/promises";import{resolve as O}from"node:path";var $=(e,r)=>`<script type="application/json" id="${e}">${JSON.stringify(r).replaceAll("<","\\u003c")}</script>`;async function P(e){let r=await crypto.subtle.digest("SHA-256",new TextEncoder().encode(e));return`'sha256-${btoa(String.fromCharCode(...new Uint8Array(r)))}'`}async function S({report:e,trend:r,entries:t,script:n,style:s}){return`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${["default-src 'none'",`script-src ${await P(n)}`,`style-src ${await P(s)}`,"base-uri 'none'","form-action 'none'"].join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>passbar</title>
<style>${s}</style>
</head>
<body>
<noscript>This report needs JavaScript. It uses no network.</noscript>
${$("data",{report:e,trend:r})}
${e.rows.map(({id:i},a)=>$(`entries-${a}`,t.get(i)??[])).join(`
`)}
<script>${n}</script>
</body>
</html>
`}var R=5e4,b=3e7;async function H({root:e,log:r},{journal:t}){let n=new Map;if(!t)return n;J(O(e,t))||r.note(`${t} is missing, so the page has answers but no transcripts.`);let s={passes:b,others:b},o=0;for await(let i of h(e,t)){let a=JSON.stringify(i,(v,p)=>typeof p=="string"?d(p,R):p),f=i.harness==="head"&&i.attempt.outcome==="pass"?"passes":"others";if(a.length>s[f]){o+=1;continue}s[f]-=a.length,n.has(i.case)||n.set(i.case,[]),n.get(i.case)?.push(JSON.parse(a))}return o>0&&r.note(`${m(o,"transcript")} did not fit in the page; ${t} has them all.`),n}async function k({root:e,evals:r},t){if(typeof t=="object")return t;if(t===void 0||J(t))return w(t??u(e,r));throw new c({file:t,message:"no such file",fix:"name a history that `passbar drift` wrote"})}var x=e=>E(new URL(e,import.meta.url),"utf8");async function B(e,{report:r,out:t,history:n}){let s=await k(e,n),o=await S({report:r,trend:s.nights.length>0?y(s):void 0,entries:await H(e,r),script:await x("page.js"),style:await x("page.css")});await l(t,o).catch(i=>{throw new c({file:t,message:g(i),fix:"name a file that can be written"})})}export{B as writeView};
