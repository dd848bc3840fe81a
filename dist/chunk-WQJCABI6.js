import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{f as a}from"./chunk-5ONHAOUV.js";async function c(t){let n=await a(t);return o=>{let[e]=n(o)?[]:n.errors??[];if(!e)return;let r=e.params.additionalProperty??e.params.allowedValues?.join(", ");return`${e.instancePath.slice(1)||"it"} ${e.message}${r?` (${r})`:""}`}}export{c as a};
