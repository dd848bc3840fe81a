import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{b as a,c}from"./chunk-EXHBECVV.js";import{mkdir as l,writeFile as g}from"node:fs/promises";import{join as s}from"node:path";async function m(t,i,r={},e=""){let o={PATH:process.env.PATH??"",GIT_CONFIG_NOSYSTEM:"1",...r},n=await a({command:["git",...i],cwd:t,env:o,input:e});if(n.code!==0)throw new Error(c("git",n));return n.stdout}async function f(t,i){await Promise.all(["objects","refs","info"].map(e=>l(s(t,e),{recursive:!0})));let r=Object.entries({HEAD:`ref: refs/heads/main
`,...i});await Promise.all(r.map(([e,o])=>g(s(t,e),o)))}var d=["-c","core.bigFileThreshold=0","-c","core.fsync=none"],u=`[core]
	checkStat = minimal
	trustctime = false
[user]
	name = agent
	email = agent@example.com
`;async function x(t){await f(s(t,".git"),{config:u}),await m(t,[...d,"add","--all"]),await m(t,["-c","maintenance.auto=false","commit","--quiet","--allow-empty","--message=Start"])}export{m as a,f as b,d as c,x as d};
