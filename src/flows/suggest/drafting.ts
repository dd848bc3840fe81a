import type { Case } from '../../core/case.ts';
import { AttemptError } from '../../core/errors.ts';
import type { RuleSuggestion } from '../../core/mutation.ts';
import type { Suite } from '../../core/suite.ts';
import type { Runner } from '../../runner/runner.ts';
import { outOf } from '../../text/figures.ts';
import { findFreeName, slugify } from '../../text/names.ts';
import { isMapping } from '../../text/values.ts';
import { shorten, showValue } from '../../text/wording.ts';
import { getWidth, HarnessCopies } from '../mutate/copies.ts';
import type { HarnessRule } from '../mutate/rules/rule.ts';
import { type CaseSteps, interleave } from '../mutate/search/steps.ts';
import { type Proof, proofRounds, proveCase } from '../mutate/search/trial.ts';
import { type ValidDraft, validateDraft } from './draft.ts';
import type { Writer } from './writer.ts';

/** The writer has not seen the agent answer. So if no draft is proved, it is told why, and asked once more. */
const requestsPerRule = 2;

/** A rule to find a case for, and what has come of that so far. */
export interface Target extends RuleSuggestion {
  rule: HarnessRule;
  agent: string;
  discarded: { id: string; why: string; draft: unknown }[];
  kept?: ValidDraft & { model: string | undefined };
}

type Candidate = NonNullable<Target['kept']> & { draft: unknown };

interface Drafting {
  suite: Suite;
  runner: Runner;
  writer: Writer;
  /** The rules that the writer is shown. */
  harness: HarnessRule[];
}

/** Drafts and proves cases, and records the outcome in the targets. A few rules at a time, so that a stop wastes few drafts. */
export async function draftCases({ suite, runner, writer, harness }: Drafting, targets: Target[]): Promise<void> {
  const copies = new HarnessCopies(
    suite,
    runner,
    targets.map(({ rule }) => rule),
  );
  const cases = new Map(suite.cases.map((testCase): [string, Case | undefined] => [testCase.id, testCase]));

  async function requestDrafts(target: Target, request: number): Promise<Candidate[]> {
    const { rule, agent, discarded } = target;
    const own = harness.filter(({ agents }) => agents.includes(agent));
    const earlier = discarded.map(({ draft, why }) => ({ draft, why }));
    const reply = await writer({ rule, agent, harness: own, discarded: earlier }, request).catch((error) => {
      if (!(error instanceof AttemptError)) throw error;
      return `The writer failed: ${shorten(error.message, 300)}`;
    });
    target.unfinished = typeof reply === 'object' ? undefined : (reply ?? 'The run stopped first.');
    if (typeof reply !== 'object') return [];

    const candidates: Candidate[] = [];
    const seen = new Set(earlier.map(({ draft }) => JSON.stringify(draft)));
    for (const draft of reply.drafts.filter((each) => !seen.has(JSON.stringify(each)))) {
      const title = isMapping(draft) && typeof draft.id === 'string' ? draft.id : rule.text;
      const id = findFreeName(slugify(title), (name) => cases.has(name));
      cases.set(id, undefined);
      const valid = await validateDraft(suite, draft, { id, agent });
      if (typeof valid === 'string') discarded.push({ id, why: valid, draft });
      else {
        cases.set(id, valid.testCase);
        candidates.push({ ...valid, model: reply.model, draft });
      }
    }
    return candidates;
  }

  function explain(id: string, { result, base, head }: Proof): string {
    const last = copies.findLastFailure(id);
    if (result === 'broken')
      return `The agent does not run without the rule (${shorten(copies.findLastError(id) ?? '', 200)}).`;
    if (result === 'passes_without') return `It passed ${outOf(head)} without the rule.`;
    const evidence = last
      ? ` (${shorten([last.criterion, last.reason].filter(Boolean).join(': '), 200)}). The answer was ${showValue(last.answer)}`
      : '';
    return `It passed only ${outOf(base)} with the rule${evidence}.`;
  }

  function* proveFirst(target: Target, candidates: Candidate[]): CaseSteps<true> {
    for (const { draft, ...candidate } of candidates) {
      const { id } = candidate.testCase;
      const proof = yield* proveCase(id, targets.indexOf(target));
      if (proof.result === 'proved') {
        Object.assign(target, { kept: candidate, proved: { id, withRule: proof.base, withoutRule: proof.head } });
        break;
      }
      target.discarded.push({ id, why: explain(id, proof), draft });
    }
    return true;
  }

  const foresee = (proofs: number) => runner.head.source.expect(proofs * 2 * Math.max(...proofRounds), true);

  async function tryOnce(open: Target[], request: number): Promise<void> {
    const drafts = await Promise.all(open.map((target) => requestDrafts(target, request)));
    if (request === 1) foresee(-open.length);
    const proofs = interleave([...open.entries()], open.length, ([index, target]) =>
      proveFirst(target, drafts[index] ?? []),
    );
    const finished = await copies.run(proofs, (id) => cases.get(id) as Case);
    for (const [index, target] of open.entries()) {
      const error = drafts[index]?.map(({ testCase }) => copies.findLastError(testCase.id)).findLast(Boolean);
      if (!finished[index])
        target.unfinished = runner.stopped
          ? 'The run stopped first.'
          : `A proof ended in errors (${shorten(error ?? '', 200)}).`;
    }
  }

  try {
    foresee(targets.length);
    const width = getWidth(suite);
    for (let start = 0; start < targets.length; start += width) {
      for (let request = 1; request <= requestsPerRule; request++) {
        const isOpen = ({ proved, discarded, unfinished }: Target) =>
          request === 1 || (!proved && (discarded.length > 0 || unfinished));
        await tryOnce(targets.slice(start, start + width).filter(isOpen), request);
      }
    }
  } finally {
    await copies.close();
  }
}
