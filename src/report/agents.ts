import type { Row } from '../core/report.ts';

export const agentsTitle = 'Agents side by side';

export interface SharedCase {
  id: string;
  /** One for each of the agents. It is undefined if the case did not run on that agent. */
  rows: (Row | undefined)[];
}

const countProblems = ({ rows }: SharedCase) =>
  rows.filter((row) => row && (row.change === 'flip' || !row.pass)).length;

/** Lines up the cases that name several agents. Those with problems come first. */
export function alignAgents(all: Row[]): { agents: string[]; cases: SharedCase[] } {
  const rows = all.filter(({ shared_id }) => shared_id !== undefined);
  const agents = [...new Set(rows.map(({ agent = '' }) => agent))];
  const cases = new Map<string, SharedCase>();
  for (const row of rows) {
    const { shared_id: id = '', agent = '' } = row;
    const shared = cases.get(id) ?? { id, rows: agents.map(() => undefined) };
    shared.rows[agents.indexOf(agent)] = row;
    cases.set(id, shared);
  }
  const sorted = [...cases.values()].sort((a, b) => countProblems(b) - countProblems(a));
  return { agents, cases: agents.length > 1 ? sorted : [] };
}
