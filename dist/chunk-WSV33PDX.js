import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b,c,d,e}from"./chunk-M4MCEJNN.js";import"./chunk-FSUN26PR.js";export{a as git,d as gitConfig,b as gitPaths,c as projectPrefix,e as repositoryRoot};
