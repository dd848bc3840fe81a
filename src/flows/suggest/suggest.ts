import { posix, resolve } from 'node:path';
import type { AgentDefinition } from '../../core/agent.ts';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Mutant, Suggestions } from '../../core/mutation.ts';
import type { Reason } from '../../core/reason.ts';
import type { Session } from '../../core/session.ts';
import { sumCost } from '../../core/spend.ts';
import type { Suite } from '../../core/suite.ts';
import { nameRule } from '../../report/results.ts';
import { createRedactor } from '../../runner/redact.ts';
import { openRunner } from '../../runner/runner.ts';
import { readReport } from '../../store/report.ts';
import { formatYaml, orderCaseKeys } from '../../suite/cases/format.ts';
import { loadGrowingSuite } from '../../suite/load.ts';
import { findFreePath, isTaken, resolveInProject, toProjectPath } from '../../system/files/paths.ts';
import { writeFileAtomic } from '../../system/files/write.ts';
import { count, outOf } from '../../text/figures.ts';
import { oneLine } from '../../text/plain-text.ts';
import { quoteForShell } from '../../text/shell.ts';
import { shorten } from '../../text/wording.ts';
import { baselineCommand } from '../baseline/recorded.ts';
import { requireRules } from '../mutate/mutate.ts';
import { planMutation, type RuleOptions, runsInCopy } from '../mutate/plan.ts';
import { type HarnessRule, maskNumbers } from '../mutate/rules/rule.ts';
import { proofRounds } from '../mutate/search/trial.ts';
import { runSearch, sizeSearch } from '../mutate/search.ts';
import { addSentRules } from '../mutate/sent-rules.ts';
import { describeEstimate, findUnscripted } from '../run/open-run.ts';
import { validateDraft } from './draft.ts';
import { draftCases, type Target } from './drafting.ts';
import { chooseWriter, openWriter } from './writer.ts';

/** By default the file lies beside the folder of cases, so that no unread case becomes part of the gate. */
function chooseReviewFile({ root, dir }: Suite, wanted: string | undefined): string {
  if (wanted === undefined) return posix.join(dir, 'suggested.yaml');
  const file = toProjectPath(root, resolveInProject(root, wanted));
  if (!/\.ya?ml$/.test(file))
    throw new UsageError({ file, message: 'The cases are written as YAML.', fix: 'Name a .yaml file.' });
  if (isTaken(root, file)) throw new UsageError({ file, message: 'This file exists.', fix: 'Name a new one.' });
  return file;
}

function formatProvedCase({ rule, kept, proved }: Target, scripted: boolean): string[] {
  if (!kept || !proved) return [];
  const origin =
    `model-written by ${scripted ? 'a script in place of a model' : (kept.model ?? 'the judge')}, ` +
    `to guard ${rule.file}:${rule.line} ("${shorten(nameRule(rule), 200)}"). ` +
    `Passed ${outOf(proved.withRule)} with the rule and ${outOf(proved.withoutRule)} without it${scripted ? ' (scripted)' : ''}.`;
  const notes = kept.notes.map((note) => `# warning: ${oneLine(note)}\n`);
  return [notes.join('') + formatYaml([orderCaseKeys({ ...kept.keys, origin })])];
}

const formatReviewFile = (targets: Target[], scripted: boolean): string =>
  [
    '# `passbar suggest` wrote these cases. The proofs show that each depends on its rule, not that it asks for the right thing.\n',
    ...targets.flatMap((target) => formatProvedCase(target, scripted)),
  ].join('\n');

export interface SuggestOptions extends RuleOptions {
  /** A report of `mutate`, which saves finding the unguarded rules again. */
  from?: string;
  /** The most rules to draft cases for. */
  max?: number;
  /** The model that writes the drafts. */
  model?: string;
  /** The file for review. */
  out?: string;
}

async function readMutants({ root, scripted }: Session, file: string): Promise<Mutant[]> {
  const report = await readReport(resolve(root, file));
  if (!report.mutants)
    throw new UsageError({
      file,
      message: 'This report tried no rules.',
      fix: 'Name one that `passbar mutate --out` wrote.',
    });
  if (report.scripted === scripted) return report.mutants;
  const message = `This report is ${report.scripted ? 'scripted, and this run is live' : 'live, and this run is scripted'}.`;
  throw new UsageError({ file, message, fix: 'Make both with --scripted, or both without.' });
}

/** The targets are the rules that survived, and those of agents with no case. The `unknown` ones were not measured. */
function chooseTargets(
  { config, cases }: Suite,
  rules: HarnessRule[],
  mutants: Mutant[],
  redact: (text: string) => string,
) {
  const targets: Target[] = [];
  const unknown: string[] = [];
  for (const rule of rules) {
    const getWords = (text: string) => (rule.removal.of === 'request' ? maskNumbers(text) : text);
    const alike = mutants.filter(
      ({ file, kind, text }) =>
        file === rule.file && kind === rule.kind && getWords(text) === getWords(redact(rule.text)),
    );
    // A file may have the same words twice, and its lines may have moved since the report.
    const mutant = alike.find(({ line }) => line === rule.line) ?? alike[0];
    const agent = rule.agents.find((name) => runsInCopy(config.agents[name] as AgentDefinition));
    const hasCases = cases.some((testCase) => rule.agents.includes(testCase.agent));
    if (agent !== undefined && (mutant?.status === 'survived' || !hasCases))
      targets.push({ rule, agent, discarded: [] });
    else if (mutant?.status !== 'caught') unknown.push(mutant?.note ?? 'The report does not have such a rule.');
  }
  const gaps = [...new Set(unknown)].map((note): Reason => {
    const rules = count(unknown.filter((each) => each === note).length, 'rule');
    return {
      code: 'rules_not_measured',
      subject: 'harness',
      message: `It is not known whether a case guards ${rules}. ${note}`,
    };
  });
  return { targets, gaps };
}

/** An agent with no case must still be asked something, to show its system prompt. */
async function listGreetings(suite: Suite, agents: string[]): Promise<Case[]> {
  const draft = { prompt: 'Hello', checks: [{ contains: 'Hello' }] };
  const without = agents.filter((name) => !suite.cases.some(({ agent }) => agent === name));
  const drafts = await Promise.all(without.map((agent) => validateDraft(suite, draft, { id: 'hello', agent })));
  return drafts.flatMap((valid) => (typeof valid === 'string' ? [] : valid.testCase));
}

/** Drafts cases for the rules that no case guards, and writes those that are proved to a file for review. */
export async function suggestCases(session: Session, options: SuggestOptions = {}): Promise<Suggestions> {
  const { root, scripted, log } = session;
  const suite = await loadGrowingSuite(root, session.evals);
  const redact = createRedactor(session.env, suite.config);
  const budget = suite.config.budget.run;
  const chosenFile = chooseReviewFile(suite, options.out);
  const definition = chooseWriter(suite, options.model);
  const given = options.from === undefined ? undefined : await readMutants(session, options.from);
  const first = await planMutation(session, suite, options);
  requireRules(first, options, first.programs);
  const whole = first.isComplete ? first : await planMutation(session, suite, { agents: options.agents });
  const spares = await listGreetings(suite, first.programs);
  // A report whose rules all come from files has shown that the system prompts have no others.
  const inFiles = new Set(whole.rules.map(({ text }) => redact(text)));
  const isKnown = given?.length && given.every(({ text }) => inFiles.has(text));
  const programs = isKnown ? spares.map(({ agent }) => agent) : first.programs;

  const runner = openRunner(session, suite, {
    cases: first.cases.map(({ testCase }) => testCase),
    budget,
    writer: definition,
  });
  const writer = openWriter(session, suite, runner, definition);
  async function work() {
    const plan = await addSentRules(session, suite, runner, { ...options, plan: { ...first, programs }, spares });
    requireRules(plan, options, plan.gaps);
    if (!given && plan.cases.length > 0)
      log.note(
        `Looking for unguarded rules among ${describeEstimate(suite, sizeSearch(plan, suite), budget, plan.baseline)}`,
      );
    const search = given ? undefined : await runSearch(session, suite, runner, plan);
    const searchCost = sumCost(runner.cost).usd;
    const { targets: all, gaps } = chooseTargets(suite, plan.rules, given ?? search?.result.mutants ?? [], redact);
    const targets = all.slice(0, options.max);
    const attempts = 2 * (proofRounds.at(-1) ?? 0) * targets.length;
    const text = `${count(targets.length, 'rule')}, with about ${count(attempts, 'attempt')} to prove them`;
    if (targets.length > 0 && !runner.stopped)
      log.note(`Drafting cases for ${describeEstimate(suite, { text, attempts }, budget, plan.baseline)}`);
    await draftCases({ suite, runner, writer, harness: [...whole.rules, ...plan.sent] }, targets);
    const left = `--max left out ${count(all.length - targets.length, 'unguarded rule')}.`;
    const warnings = [
      ...(search ?? plan).warnings,
      ...(all.length > targets.length ? [{ code: 'mutation' as const, subject: 'run', message: left }] : []),
    ];
    return { targets, gaps: [...plan.gaps, ...gaps], warnings, searchCost };
  }
  const { targets, gaps, warnings, searchCost } = await work().finally(runner.close);

  const kept = targets.flatMap((target) => target.kept?.testCase ?? []);
  // A file may have appeared at the chosen path during the run, and it stays.
  const file = kept.length > 0 ? findFreePath(root, chosenFile) : undefined;
  if (file) await writeFileAtomic(resolveInProject(root, file), redact(formatReviewFile(targets, scripted)));
  const isCut = gaps.length > 0 || targets.some(({ unfinished }) => unfinished);
  const [total, drafts] = [sumCost(runner.cost).usd, runner.consulted.usd];
  return redact({
    rules: targets.map(({ rule: { kind, file, line, text }, proved, discarded, unfinished }) => ({
      rule: { kind, file, line, text },
      proved,
      discarded: discarded.map(({ id, why }) => ({ id, why })),
      unfinished,
    })),
    file,
    next: file ? listNextCommands(session, suite, file, first.baseline?.scripted) : [],
    gaps: [...(isCut && runner.stopped ? [runner.stopped] : []), ...gaps],
    warnings: [...warnings, ...(scripted ? findUnscripted(suite, kept) : [])],
    scripted,
    usd: {
      search: searchCost,
      drafts,
      proofs: total === null ? null : Math.max(0, total - (searchCost ?? 0) - (drafts ?? 0)),
    },
    attempts: runner.attempts,
  });
}

function listNextCommands(
  session: Session,
  { root, dir }: Suite,
  file: string,
  scriptedBaseline: boolean | undefined,
): string[] {
  const folder = posix.join(dir, 'cases');
  const typed = (path: string) => quoteForShell(posix.join(session.typedRoot ?? '.', path));
  const move = `mkdir -p ${typed(folder)} && mv ${typed(file)} ${typed(findFreePath(root, posix.join(folder, posix.basename(file))))}`;
  const flags = scriptedBaseline === undefined ? [] : ['--new'];
  const record = baselineCommand({ ...session, scripted: scriptedBaseline ?? session.scripted }, ...flags);
  return file.startsWith(`${folder}/`) ? [record] : [move, record];
}
