import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';
import type { Mutant } from '../../core/mutation.ts';
import type { Reason } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import { createRedactor } from '../../runner/redact.ts';
import type { Runner } from '../../runner/runner.ts';
import { sum } from '../../stats/distribution.ts';
import { count, whole } from '../../text/figures.ts';
import { shorten, showList } from '../../text/wording.ts';
import type { RunSize } from '../run/open-run.ts';
import { getWidth, HarnessCopies } from './copies.ts';
import { type MutationPlan, runsInCopy } from './plan.ts';
import type { HarnessRule } from './rules/rule.ts';
import type { CaseRole } from './search/case-search.ts';
import { type RuleFinding, searchRules } from './search/suite-search.ts';
import { searchThresholds } from './search/thresholds.ts';

/** The least is for a suite that guards no rule. The most is for one that guards all. */
export function sizeSearch({ rules, cases }: MutationPlan, { config }: Suite): RunSize {
  const { runs } = config.rules;
  const least = sum(cases.flatMap(({ lists }) => [1, ...lists.map(({ length }) => runs + Number(length > 1))]));
  const most = cases.length > 0 ? least + searchThresholds.attemptsPerRule * rules.length + cases.length : 0;
  const text = `${count(rules.length, 'rule')} and ${count(cases.length, 'case')}, in ${whole(least)} to about ${count(most, 'attempt')}`;
  return { text, attempts: most };
}

/** The size of a search before the attempts that show its programs' system prompts. */
export function sizeFirstSteps(plan: MutationPlan, suite: Suite): RunSize {
  const { text, attempts } = sizeSearch(plan, suite);
  const { programs, rules } = plan;
  if (programs.length === 0) return { text, attempts };
  const looks = `${count(programs.length, 'attempt')} to find more rules in the system prompt of ${showList(programs)}`;
  return {
    text: rules.length > 0 ? `${text}, and ${looks}` : looks.replace(' more', ''),
    attempts: attempts + programs.length,
  };
}

/** Tries the plan's rules. The runner must have been opened for the plan's cases. */
export async function runSearch(session: Session, suite: Suite, runner: Runner, plan: MutationPlan) {
  const { rules, cases } = plan;
  const byId = new Map(cases.map(({ id, testCase }) => [id, testCase]));
  const copies = new HarnessCopies(suite, runner, rules);
  const foresee = (change: number) => runner.head.source.expect(change, true);
  const { runs } = suite.config.rules;
  const steps = searchRules({ rules: rules.length, cases, runs, width: getWidth(suite), foresee });
  const found = await copies.run(steps, (id) => byId.get(id) as Case).finally(() => copies.close());

  function explainGap({ gap, id = '' }: RuleFinding & { status: 'not_measured' }, { agents }: HarnessRule): string {
    const error = copies.findLastError(id) ? ` (${shorten(copies.findLastError(id) ?? '', 200)})` : '';
    if (gap === 'broken') return `The agent does not run without it${error}.`;
    if (gap === 'unresolved') return 'Its trial ran out of pairs before it could tell a fall from noise.';
    if (gap === 'open_case') {
      if (found.roles.get(id) === 'broken_copy')
        return `The case ${id} passes here, but fails in a copy with no rule removed${error}. The agent may need a build, or a file that git ignores.`;
      return runner.stopped && !found.roles.has(id)
        ? 'The run stopped first.'
        : `The case ${id} ended in errors${error}.`;
    }
    if (!agents.some((name) => runsInCopy(suite.config.agents[name] as AgentDefinition)))
      return 'The agent is a service that passbar did not start, so a copy cannot change it.';
    return suite.cases.some(({ agent }) => agents.includes(agent))
      ? 'No case passes steadily with all the rules.'
      : 'The agent has no case.';
  }

  const mutants = rules.map((rule, index): Mutant => {
    const { kind, file, line, text } = rule;
    const finding = found.rules[index] as RuleFinding;
    const mutant = { file, line, text, kind, status: finding.status, caught_by: [] };
    if (finding.status === 'survived' && rule.removal.of === 'request' && !copies.met.has(rule))
      return { ...mutant, status: 'not_measured', note: 'No later request had this text, so it could not be removed.' };
    if (finding.status === 'survived') return mutant;
    if (finding.status === 'not_measured') return { ...mutant, note: explainGap(finding, rule) };
    const [with_rule, without_rule] = [finding.withRule, finding.withoutRule].map(({ passes, runs }) => ({
      passes,
      runs,
    }));
    return { ...mutant, caught_by: [finding.id], with_rule, without_rule };
  });
  const having = (wanted: CaseRole) => [...found.roles].flatMap(([id, role]) => (role === wanted ? id : []));
  // A case that crashed without a rule may well guard it.
  const crashed = found.rules.flatMap((each) =>
    each.status === 'not_measured' && each.gap === 'broken' ? each.id : [],
  );
  const idle = having('idle').filter((id) => !crashed.includes(id));
  const result = { mutants, guard_nothing: plan.isComplete ? idle : undefined };
  const warnings = [
    ...plan.warnings,
    ...(plan.isComplete ? findUnreadCopies(suite, idle, rules) : []),
    ...warnOf(having('flaky'), 'Left out, for failing too often with all the rules'),
    ...warnOf(
      having('overlaps'),
      'Some rules that survived may say the same, so do not delete them all. Fails without all of them',
    ),
  ];
  return createRedactor(session.env, suite.config)({ result, warnings });
}

/** passbar cannot see which files a program reads. */
function findUnreadCopies({ config, cases }: Suite, idle: string[], rules: HarnessRule[]): Reason[] {
  return Object.entries(config.agents).flatMap(([name, agent]): Reason | [] => {
    const own = cases.filter((testCase) => testCase.agent === name);
    if (getAgentType(agent).callsModel || own.length === 0 || !own.every(({ id }) => idle.includes(id))) return [];
    if (!rules.some(({ agents, removal }) => agents.includes(name) && removal.of !== 'request')) return [];
    const message = `No case of ${name} needed any rule. If it reads its prompts from a build, or by an absolute path, then it never saw the copies.`;
    return { code: 'mutation', subject: name, message };
  });
}

const warnOf = (ids: string[], what: string): Reason[] =>
  ids.length > 0 ? [{ code: 'mutation', subject: 'cases', message: `${what}: ${showList(ids)}.` }] : [];
