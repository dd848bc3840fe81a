// Whatever a fingerprint covers is an edit when it differs, unless a rule here proves that the case got no easier.

import type { Edit } from '../core/baseline.ts';
import { type Case, listTurnChecks, type Rubric } from '../core/case.ts';
import { listChecks } from '../grading/checks/registry.ts';
import { digest } from '../system/files/digest.ts';
import { listEdits, showEdit } from '../text/edits.ts';
import { isMapping } from '../text/values.ts';
import { listFingerprintParts } from './fingerprints.ts';

/** One check, or one of the things that a judge is asked. Each must pass, so a case with more of them is stricter. */
interface Demand {
  /** The key as the user wrote it, with its turn. */
  key: string;
  name: string;
  value: unknown;
  exact?: boolean;
  readsWorkspace?: boolean;
}

const needsEachText = ['contains', 'not_contains'];

function listDemands(testCase: Case): Demand[] {
  const lists = [testCase.checks, ...listTurnChecks(testCase)];
  const checks = lists.flatMap((items, turn) =>
    items.flatMap((item) =>
      listChecks(item).flatMap(({ name, type, config }) =>
        (needsEachText.includes(name) ? [config].flat() : [config]).map((value) => ({
          key: turn > 0 ? `turn ${turn}: ${name}` : name,
          name,
          value,
          exact: type.usesExact && item.exact === true,
          readsWorkspace: type.reads === 'workspace',
        })),
      ),
    ),
  );
  const { expected, mustMention, unacceptable, statements = [] } = testCase;
  const others = {
    expected: expected === undefined ? [] : [expected],
    must_mention: mustMention,
    unacceptable,
    rubric: statements,
  };
  return [
    ...checks,
    ...Object.entries(others).flatMap(([name, values]) => values.map((value) => ({ key: name, name, value }))),
  ];
}

const identify = ({ key, value, exact }: Demand) => digest([key, value, exact]);

function readRange({ name, value }: Demand): [min: number, max: number] | undefined {
  if (!['tool_calls', 'tool_errors', 'tokens', 'latency'].includes(name)) return undefined;
  if (isMapping(value)) return [Number(value.min ?? 0), Number(value.max ?? Number.POSITIVE_INFINITY)];
  return [name === 'latency' ? 0 : Number(value), Number(value)];
}

/** Says whether every attempt that meets `now` also meets `was`. */
function implies(now: Demand, was: Demand): boolean {
  if (now.key !== was.key || now.exact !== was.exact) return false;
  if (now.name === 'contains_any') return [now.value].flat().every((text) => [was.value].flat().includes(text));
  const [narrow, wide] = [readRange(now), readRange(was)];
  if (narrow && wide) return narrow[0] >= wide[0] && narrow[1] <= wide[1];
  return identify(now) === identify(was);
}

/** A command can change the workspace for what comes after it, and a first `hook_blocked` lets a stopped attempt pass. */
function findHelpers(was: Demand[], now: Demand[], hasVerifier: boolean): Edit[] {
  const known = new Set(was.map(identify));
  const before = was.filter(({ readsWorkspace }) => readsWorkspace);
  const after = now.filter((each) => each.name === 'run' || (each.readsWorkspace && known.has(identify(each))));
  const isKept = before.every((each, at) => after[at] && identify(after[at]) === identify(each));
  const isSafe =
    !after.some(({ name }) => name === 'run') || (isKept && !(hasVerifier && after.length > before.length));
  const show = (demands: Demand[]) => demands.map(({ name, value }) => ({ [name]: value }));
  const hook = was.some(({ name }) => name === 'hook_blocked')
    ? undefined
    : now.find(({ name }) => name === 'hook_blocked');
  return [
    ...(isSafe ? [] : [showEdit('checks', show(before), show(after))]),
    ...(hook ? [showEdit(hook.key, undefined, hook.value)] : []),
  ];
}

function findLostDemands(was: Case, now: Case): Edit[] {
  const [before, after] = [listDemands(was), listDemands(now)];
  const lost = before.filter((old) => !after.some((each) => implies(each, old)));
  const added = after.filter((each) => !before.some((old) => implies(each, old)));
  const show = (demand: Demand | undefined) => (demand?.exact ? { text: demand.value, exact: true } : demand?.value);
  const edits = lost.flatMap((old) => {
    const at = added.findIndex(({ key }) => key === old.key);
    return listEdits(old.key, show(old), show(at < 0 ? undefined : added.splice(at, 1)[0]));
  });
  const helpers = findHelpers(before, after, was.verify !== undefined);
  return [...edits, ...helpers.filter(({ key }) => key !== 'checks' || !lost.some((old) => old.readsWorkspace))];
}

/** Another question can make up for a failed one, so only a higher bar is known to be stricter. */
function findRubricEdits(was: Rubric | undefined, now: Rubric | undefined): Edit[] {
  if (!was || was.fingerprint === now?.fingerprint) return [];
  if (!now) return [showEdit('rubric', was.file, undefined)];
  const describe = ({ questions, examples }: Rubric) => ({ questions, examples });
  return [
    ...listEdits('rubric', describe(was), describe(now)),
    ...(now.bar < was.bar ? [showEdit('rubric.bar', was.bar, now.bar)] : []),
  ];
}

/** Returns the rest of what a fingerprint covers, by the keys that the user writes. A file is known only by its digest. */
function describeRest(testCase: Case, withVerifier: boolean) {
  const { expected, checks, promptChecks, mustMention, unacceptable, statements, rubric, ...parts } =
    listFingerprintParts(testCase, testCase.contents);
  const { inputs, judgeReads, workspace, verify, verifyWith, verifyFiles, attachments, turns, user, ...rest } = parts;
  const { prompt, input_diff, ...named } = inputs;
  return {
    values: {
      ...rest,
      prompt,
      input_diff,
      inputs: named,
      judge_reads: judgeReads,
      turns: turns?.map(([text]) => text),
      user: user && { goal: user[0], max_turns: user[1] },
      'verify.with': withVerifier && verifyWith,
    },
    files: {
      workspace,
      attachments: [attachments, turns?.flatMap(([, files], turn) => (files ? [turn, files] : [])) ?? []],
      verify: withVerifier && verify,
      'verify.files': withVerifier && verifyFiles,
    },
  };
}

/** Lists the differences that may let an attempt pass which failed before. A case that is as strict has none. */
export function listCaseEdits(was: Case, now: Case): Edit[] {
  const hadVerifier = was.verify !== undefined;
  const [before, after] = [describeRest(was, hadVerifier), describeRest(now, hadVerifier)];
  return [
    ...findLostDemands(was, now),
    ...findRubricEdits(was.rubric, now.rubric),
    ...listEdits('', before.values, after.values),
    ...Object.entries(before.files).flatMap(([key, value]) =>
      digest(value) === digest(Reflect.get(after.files, key)) ? [] : { key },
    ),
  ];
}
