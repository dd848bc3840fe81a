import { listed } from '../../text/wording.ts';
import type { Checker } from './check.ts';
import { reachedTool } from './tool-called.ts';

export const toolOrder: Checker<'tool_order'> = (wanted, { transcript }) => {
  const names = transcript.tool_calls.filter(reachedTool).map(({ name }) => name);
  const reached = names.reduce((next, name) => (name === wanted[next] ? next + 1 : next), 0);
  if (reached === wanted.length) return undefined;
  const place = reached > 0 ? ` after ${wanted[reached - 1]}` : '';
  return `no call to ${wanted[reached]}${place}${names.length > 0 ? `; the order was ${listed(names)}` : ''}`;
};
