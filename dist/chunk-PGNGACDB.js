import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
function s({prompt:e,judging:t}){if(!t)return e;let n=`Reply with one JSON object that follows this schema:
${JSON.stringify(t.schema)}`;return[t.instructions,n,e].join(`

`)}export{s as a};
