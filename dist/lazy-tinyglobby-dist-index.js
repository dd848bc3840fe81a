import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{b as a,c as b,d as c,e as d,f as e}from"./shared-fdir-dist-index.js";import"./shared-esbuild.js";export{a as convertPathToPattern,b as escapePath,d as glob,e as globSync,c as isDynamicPattern};
