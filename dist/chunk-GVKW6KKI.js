import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var n=e=>new Map(Object.entries(e?.cases??{})),s=({passes:e,runs:r,errors:t})=>({passes:e,runs:r,errors:t}),o=({passes:e,runs:r})=>`${e}/${r}`;export{n as a,s as b,o as c};
