import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var n=e=>e.input_tokens+e.output_tokens+(e.cache_creation_input_tokens??0)+(e.cache_read_input_tokens??0);export{n as a};
