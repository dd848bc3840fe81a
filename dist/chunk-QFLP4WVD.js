import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{relative as e,resolve as o,sep as t}from"node:path";var n=r=>({...r,evals:e(r.root,o(r.root,r.evals)).replaceAll(t,"/")||"."});export{n as a};
