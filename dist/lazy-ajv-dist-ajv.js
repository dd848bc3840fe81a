import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{a}from"./shared-ajv-dist-ajv.js";import"./shared-ajv-dist-vocabularies-draft7.js";import"./shared-ajv-dist-vocabularies-metadata.js";import"./shared-esbuild.js";export default a();
