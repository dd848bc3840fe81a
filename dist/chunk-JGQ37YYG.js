import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
var n={runs:3,baseline_runs:12,confirm:17,bars:{categories:{}},pr:"affected",on_unresolved:"warn",on_drift:"fail",approvers:[],calibration:{required:!1,agreement:.9,false_passes:0}},s=(e,r)=>Object.hasOwn(e.categories,r)?e.categories[r]:e.default;export{n as a,s as b};
