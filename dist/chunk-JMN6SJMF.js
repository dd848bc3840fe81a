import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{b as i}from"./chunk-U2DTY6MN.js";function a(e){let[r=0,t=0]=/^(\d+)\/(\d+)$/.exec(e.trim())?.slice(1).map(Number)??[];if(r>=1&&r<=t)return{index:r,of:t};throw new i({message:`"${e}" is not a shard.`,fix:"Write it as i/n, from 1/n to n/n."})}export{a};
