import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{e,f as t}from"./shared-system-lines.js";import"./shared-system-imports-file-tree.js";import"./shared-text-values.js";import"./shared-esbuild.js";var o=new Set;try{for await(let r of t(process.stdin)){let[s,f]=JSON.parse(r);o[s](f)}}finally{e(o)}
