import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{Bc as b,de as P,he as $,ke as x,rc as w,wb as h}from"./shared-flows-run-run.js";import"./shared-system-imports-javascript.js";import{Jb as u,yb as y}from"./shared-system-files-digest.js";import"./shared-jsonc-parser-lib-esm-main.js";import"./shared-core-policy.js";import{e as l,r as d}from"./shared-runner-redact.js";import"./shared-system-host-provider-failure.js";import"./shared-system-imports-file-tree.js";import"./shared-system-files-paths.js";import{b as c,c as g}from"./shared-text-values.js";import"./shared-system-reaper-reaper.js";import"./shared-picomatch-index.js";import"./shared-ajv-dist-ajv.js";import"./shared-ajv-dist-vocabularies-draft7.js";import"./shared-ajv-dist-vocabularies-metadata.js";import"./shared-esbuild.js";import{existsSync as J}from"node:fs";import{readFile as f}from"node:fs/promises";var m=(r,e)=>`<script type="application/json" id="${r}">${JSON.stringify(e).replaceAll("<","\\u003c")}</script>`;async function E(r){let e=await crypto.subtle.digest("SHA-256",new TextEncoder().encode(r));return`'sha256-${btoa(String.fromCharCode(...new Uint8Array(e)))}'`}async function M({entries:r,attachments:e,script:t,style:i,...a}){return`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${["default-src 'none'",`script-src ${await E(t)}`,`style-src ${await E(i)}`,"img-src data:","base-uri 'none'","form-action 'none'"].join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>passbar</title>
<style>${i}</style>
</head>
<body>
<noscript>This report needs JavaScript. It uses no network.</noscript>
${m("data",a)}
${m("attachments",[...e])}
${a.report.rows.map(({id:s},o)=>m(`entries-${o}`,r.get(s)??[])).join(`
`)}
<script>${t}</script>
</body>
</html>
`}var T=1e5,A=3e7,R=2e7;function H(r,e){if(typeof e=="string")return d(e,T);if(r!=="")return e;let t=e,{reads:i,cut:a,items:n=[]}=t.grade?.judgement??{},s=i&&a&&t.transcript&&b(t.prompt,t.transcript,i,n).material;return{...t,material:s}}async function O(r,{journal:e,rows:t}){let{entries:i,leftOut:a}=await w(r,e,A,H),n;return a>0?n=`${l(a,"transcript")} did not fit in the page. ${e} has them all.`:i.length===0&&t.some(({attempts:s})=>s.length>0)&&(n=`${e?`${e} is missing or empty`:"The report has no journal"}, so the page has answers but no transcripts.`),n&&e&&r.log.note(n),{entries:i,missing:n}}function _(r){let e=new Map(r.map(t=>[t.case,[]]));for(let t of r)e.get(t.case)?.push(t);return e}async function k(r,e){let t=e.flatMap(({transcript:n})=>n?.turns?.flatMap(s=>s.attachments??[])??[]),i=new Map,a=R;for(let[n,s]of new Map(t.map(({digest:o,file:p})=>[o,p]))){let o=await j(r,s).catch(()=>{});o?.digest!==n||o.bytes.length>a||(a-=o.bytes.length,i.set(n,`data:${o.media_type};base64,${o.bytes.toString("base64")}`))}return i}async function j(r,e){let t=h(r,e);return{...t,bytes:await f(t.path)}}async function C({root:r,evals:e},t){if(typeof t=="object")return t;if(t===void 0||J(t))return x(t??$(r,e));throw new c({file:t,message:"no such file",fix:"name a history that `passbar drift` wrote"})}var S=r=>f(new URL(r,import.meta.url),"utf8");async function W(r,{report:e,out:t,history:i}){if(y(t)&&/^\s*\{/.test(await f(t,"utf8")))throw new c({file:t,message:"The page would overwrite this JSON file.",fix:"Name a .html file."});let a=await C(r,i),{entries:n,missing:s}=await O(r,e),o=await M({report:{...e,shard:e.shard&&{...e.shard,journal:void 0}},timeline:P(a,e),missing:s,entries:_(n),attachments:await k(r.root,n),script:await S("page.js"),style:await S("page.css")});await u(t,o).catch(p=>{throw new c({file:t,message:g(p),fix:"name a file that can be written"})})}export{W as writeView};
