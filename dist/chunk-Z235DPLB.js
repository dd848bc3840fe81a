import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{relative as r,resolve as o,sep as t}from"node:path";var s=e=>({...e,evals:r(e.root,o(e.root,e.evals)).replaceAll(t,"/")||"."});export{s as a};
