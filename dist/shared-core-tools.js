import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var i=o=>Object.fromEntries(o.flatMap(({name:e,input_schema:t})=>{let r=["additionalProperties","patternProperties","allOf","anyOf","oneOf","$ref"].some(n=>t[n]);return t.properties&&!r?[[e,Object.keys(t.properties)]]:[]}));export{i as a};
