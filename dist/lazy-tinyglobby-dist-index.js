import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b,c,d,e}from"./shared-fdir-dist-index.js";import"./shared-picomatch-index.js";import"./shared-esbuild.js";export{a as convertPathToPattern,b as escapePath,d as glob,e as globSync,c as isDynamicPattern};
