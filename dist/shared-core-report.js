import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{b as n}from"./shared-text-values.js";function o(t){let[e=0,r=0]=/^(\d+)\/(\d+)$/.exec(t.trim())?.slice(1).map(Number)??[];if(e>=1&&e<=r)return{index:e,of:r};throw new n({message:`"${t}" is not a shard.`,fix:"Write it as i/n, from 1/n to n/n."})}export{o as a};
