import { join, posix } from 'node:path';
import { getAgentType } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Baseline } from '../../core/baseline.ts';
import { needsJudge } from '../../core/case.ts';
import type { Suite } from '../../core/suite.ts';
import { calibrationPath } from '../../store/calibration.ts';
import { isFile } from '../../system/files/read.ts';
import { git } from '../../system/git/git.ts';
import { showList } from '../../text/wording.ts';
import { isNightly, type Workflow } from './workflows.ts';

const mostDaysWithoutNewCase = 90;

/** Returns `claude`, `gpt`, `gemini` and so on, or undefined for an agent that chooses its own model. */
function getModelFamily(agent: AgentDefinition): string | undefined {
  const model = agent.model?.toLowerCase();
  const named = model?.includes('claude')
    ? 'claude'
    : model
        ?.split('/')
        .at(-1)
        ?.match(/^[a-z]+/)?.[0];
  return getAgentType(agent).modelFamily ?? named;
}

function* adviseOnCases({ cases, config }: Suite, baseline: Baseline | undefined): Generator<string> {
  const withoutOrigin = cases.filter(
    ({ difficulty, origin }) => difficulty?.toLowerCase() === 'hard' && !origin?.trim(),
  );
  if (withoutOrigin.length > 0) {
    yield `Hard cases with no \`origin\`: ${showList(withoutOrigin.map(({ id }) => id))}. Name the incident, or write \`invented\`, so that readers know which failures are real.`;
  }
  const unexplained = Object.keys(config.rules.bars.categories).filter((name) => !Object.hasOwn(config.why, name));
  if (unexplained.length > 0) {
    yield `Bars with no \`why\`: ${showList(unexplained)}. Write \`{ bar, why }\`: a bar with no reason is lowered the first time it is in the way.`;
  }
  for (const key of ['runs', 'baseline_runs'] as const) {
    if (config.rules[key] === 1) yield `\`${key}\` is 1. A single run cannot tell a flaky case from a reliable one.`;
  }
  const single = Object.entries(baseline?.cases ?? {}).filter(([, { runs }]) => runs === 1);
  if (single.length > 0 && config.rules.baseline_runs > 1) {
    yield `The baseline has a single run of ${showList(single.map(([id]) => id))}. Record it again without \`--runs\`.`;
  }
}

function* adviseOnJudge(suite: Suite): Generator<string> {
  const { agents, judge } = suite.config;
  const judged = suite.cases.filter(needsJudge);
  if (!judge || judged.length === 0) return;
  const withoutExamples = new Set(judged.flatMap(({ rubric }) => (rubric?.examples.length === 0 ? rubric.file : [])));
  if (withoutExamples.size > 0) {
    yield `Rubrics with no anchors: ${showList([...withoutExamples])}. Add \`examples\`, one that passes and one that only just fails.`;
  }
  const family = getModelFamily(judge);
  const related = Object.entries(agents).filter(
    ([name, agent]) => family && getModelFamily(agent) === family && judged.some((one) => one.agent === name),
  );
  if (related.length > 0) {
    yield `The judge is from the same model family (${family}) as ${showList(related.map(([name]) => name))}, and may share its blind spots. An \`opencode\` or \`command\` judge can use another.`;
  }
  if (!isFile(join(suite.root, calibrationPath(suite.dir)))) {
    yield 'The judge has no calibration, so nobody knows how often it agrees with you. Start with `passbar calibrate sample`.';
  }
}

/** Returns when the case files last changed, or undefined if they have uncommitted changes or git does not know. */
async function findLastCaseChange({ root, dir }: Suite): Promise<Date | undefined> {
  const ask = (...args: string[]) => git(root, [...args, '--', posix.join(dir, 'cases')]).catch(() => '');
  if (await ask('status', '--porcelain')) return undefined;
  const seconds = Number(await ask('log', '-1', '--format=%ct'));
  return seconds ? new Date(seconds * 1000) : undefined;
}

/** Lists the ways in which the suite may make the agent look better than it is. Advice never fails a command. */
export async function listAdvice(
  suite: Suite,
  baseline: Baseline | undefined,
  holdouts: number,
  workflows: Workflow[],
): Promise<string[]> {
  const advice = [...adviseOnCases(suite, baseline), ...adviseOnJudge(suite)];
  if (holdouts === 0) {
    advice.push(
      'There are no hold-outs, so a harness tuned to these very cases would go unnoticed. See `passbar holdout`.',
    );
  }
  if (!workflows.some(isNightly)) {
    advice.push(
      'There is no nightly workflow, so a change in the model shows only on the next pull request. `passbar init` writes one.',
    );
  }
  const changed = await findLastCaseChange(suite);
  if (changed && Date.now() - changed.getTime() > mostDaysWithoutNewCase * 86_400_000) {
    advice.push(
      `There has been no new case since ${changed.toISOString().slice(0, 10)}. Turn a recent failure into one with \`passbar case add\`.`,
    );
  }
  return advice;
}
