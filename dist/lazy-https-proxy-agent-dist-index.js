import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{b as r}from"./shared-https-proxy-agent-dist-index.js";import{b as t,e as o}from"./shared-esbuild.js";var e,p=t(()=>{e=o(r())});p();var export_HttpsProxyAgent=e.HttpsProxyAgent;export{export_HttpsProxyAgent as HttpsProxyAgent};
