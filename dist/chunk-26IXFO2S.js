import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a,b,c,d}from"./chunk-QFD7A57I.js";import"./chunk-FSUN26PR.js";export{a as newRunId,c as stateFile,d as stateFiles,b as statePath};
