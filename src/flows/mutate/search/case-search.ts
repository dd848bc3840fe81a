import type { Tally } from '../../../core/tally.ts';
import { addTallies, noAttempts } from '../../../core/tally.ts';
import { failsByErrors } from '../../../gate/rule/state.ts';
import { countFailures, logLikelihood } from '../../../stats/p-values.ts';
import { bisectGroup } from './bisection.ts';
import type { Board, Settlement } from './board.ts';
import type { CaseSteps, Clock, GroupAttempt } from './steps.ts';
import { runOnce, runWithout } from './steps.ts';
import { searchThresholds } from './thresholds.ts';
import type { Pairs } from './trial.ts';
import { noPairs, runTrial } from './trial.ts';

const { attemptsPerRule } = searchThresholds;

/** Why a case can show nothing. It fails too often with all rules, or mostly ends in errors, or fails in any copy. */
type CaseDefect = 'flaky' | 'errors' | 'broken_copy';

/** A case that `overlaps` fails without all the rules that are left, and without no one of them. An `idle` one needs no rule. */
export type CaseRole = 'guards' | 'overlaps' | 'idle' | CaseDefect;

/**
 * Lists the groups that a case must pass without, so that each rule is missing `runs` times. A case may need an exception
 * only while the rule beside it is there. So no group has all the rules, and each leaves other ones in place.
 */
const listGroups = (rules: number[], runs: number): number[][] =>
  Array.from({ length: runs + 1 }, (_, turn) => rules.filter((_, place) => place % (runs + 1) !== runs - turn));

interface SearchPlace {
  board: Board;
  clock: Clock;
  /** Is told by how much the estimate of the attempts still to come has changed. */
  foresee?(change: number): void;
}

/** The search for the rules that one case guards. */
export class CaseSearch {
  readonly #id: string;
  readonly #place: SearchPlace;
  /** The settled rules that it knows of. It does not remove them any more. */
  readonly #settled = new Map<number, Settlement>();
  #foreseen = 0;
  #onProject = noAttempts;
  /** The project beside a copy with all rules. This is tried only when the case never passes in such a copy. */
  #copyTrial = noPairs;
  /** By rule. */
  readonly #trials = new Map<number, Pairs>();
  /** The rules whose trial showed that the case does not need them. */
  readonly #acquitted = new Set<number>();
  /** Its attempts without rules, apart from the failures that a settled rule explains. */
  #attempts: GroupAttempt[] = [];
  #guards = false;

  constructor(id: string, place: SearchPlace) {
    this.#id = id;
    this.#place = place;
  }

  /** Only the rules of one list are removed together. */
  *run(lists: number[][], runs: number): CaseSteps<CaseRole> {
    try {
      return yield* this.#findRole(lists, runs);
    } finally {
      this.#foresee(0);
    }
  }

  #foresee(attempts: number): void {
    this.#place.foresee?.(attempts - this.#foreseen);
    this.#foreseen = attempts;
  }

  *#findRole(lists: number[][], runs: number): CaseSteps<CaseRole> {
    const groups = lists.flatMap((list) => listGroups(list, runs)).filter(({ length }) => length > 0);
    this.#foresee(groups.length + attemptsPerRule / 4);
    const defect = (yield* this.#findDefect()) ?? (yield* this.#passGroups(groups));
    if (defect) return defect === 'flaky' && this.#guards ? 'guards' : defect;

    const settled = this.#settled;
    for (const list of lists.filter((rules) => rules.some((rule) => this.#acquitted.has(rule)))) {
      const left = list.filter((rule) => !settled.has(rule));
      if (left.length > 1 && (yield* this.#failsWithout(left, 3))) return 'overlaps';
    }
    if (this.#guards) return 'guards';

    // The case was spared the rules that other cases caught, and it may well need one of them.
    for (const list of lists) {
      const usable = list.filter((rule) => settled.get(rule)?.result !== 'broken');
      for (const group of listGroups(usable, runs)) {
        if (group.some((rule) => this.#countPasses(rule) < runs) && (yield* this.#failsWithout(group, 2)))
          return 'guards';
      }
    }
    return 'idle';
  }

  readonly #isOpen = (rule: number): boolean => !this.#settled.has(rule) && !this.#acquitted.has(rule);

  /**
   * The run ends with its longest search, so one that is still going late makes several attempts at once. That would be
   * wasted on a case whose failures have often pointed to a wrong rule.
   */
  readonly #mayRunSeveral = (): boolean =>
    this.#place.clock.now >= searchThresholds.lateStep && this.#acquitted.size < searchThresholds.trialsInGroup;

  #countPasses(rule: number): number {
    return this.#attempts.filter(({ removed, passed }) => passed && removed.has(rule)).length;
  }

  /** Until a case fails, it needs to know nothing of the other cases. */
  *#passGroups(groups: number[][]): CaseSteps<CaseDefect | undefined> {
    const { clock } = this.#place;
    for (const [index, group] of groups.entries()) {
      const [attempt] = (yield* runWithout(this.#id, [group])) as [GroupAttempt];
      if (!attempt.passed) return yield* this.#clearGroups(groups.slice(index), attempt);
      this.#attempts.push(attempt);
      // Most failures show in the first groups, and a case that fails has the most to do. So the others give way.
      clock.now += searchThresholds.pauses[index] ?? 0;
      this.#foresee(groups.length - index - 1);
    }
    return undefined;
  }

  /** The `failure` is without the first of the groups. */
  *#clearGroups(groups: number[][], failure: GroupAttempt): CaseSteps<CaseDefect | undefined> {
    if (!(yield* this.#needsSettledRule([...failure.removed]))) this.#attempts.push(failure);
    let passed: number[][] | undefined;
    for (const [index, group] of groups.entries()) {
      if (index > 0 && this.#mayRunSeveral()) passed ??= yield* this.#tryAtOnce(groups.slice(index));
      if (passed?.includes(group)) continue;
      this.#foresee(groups.length - index + attemptsPerRule / 2);
      const defect = yield* this.#clear(group);
      if (defect) return defect;
    }
    return undefined;
  }

  /** Tries several groups at once, each without its open rules. Returns the groups for which the case passed. */
  *#tryAtOnce(groups: number[][]): CaseSteps<number[][]> {
    const listOpen = (group: number[]) => group.filter(this.#isOpen);
    const distinct = new Map(groups.map((group) => [String(listOpen(group)), group]));
    distinct.delete('');
    const left = [...distinct.values()].slice(0, searchThresholds.groupsAtOnce);
    const made = yield* runWithout(this.#id, left.map(listOpen));
    this.#attempts.push(...made);
    return left.filter((_, place) => made[place]?.passed);
  }

  /** Says whether the rules that other cases have settled explain a failure without this group. */
  *#needsSettledRule(group: number[]): CaseSteps<boolean> {
    yield* this.#place.board.queueUp(this.#place.clock);
    yield* this.#readBoard();
    const settled = group.filter((rule) => this.#settled.has(rule));
    if (settled.some((rule) => this.#settled.get(rule)?.result === 'broken')) return true;
    this.#guards = settled.length > 0 && (yield* this.#failsWithout(settled, 1));
    return this.#guards;
  }

  /** Returns the rules that are on trial. */
  *#readBoard(): CaseSteps<number[]> {
    const { board, clock } = this.#place;
    const { settled, onTrial } = yield* board.read(clock);
    for (const [rule, settlement] of settled) this.#settled.set(rule, settlement);
    return onTrial;
  }

  /** Tries the group's rules until the case passes without all that are left. */
  *#clear(group: number[]): CaseSteps<CaseDefect | undefined> {
    const acquittedBefore = this.#acquitted.size;
    for (let open = group.filter(this.#isOpen); open.length > 0; open = open.filter(this.#isOpen)) {
      // A case may fail whenever much of the harness is gone. Without smaller groups, every rule would then get a trial.
      if (this.#acquitted.size - acquittedBefore === searchThresholds.trialsInGroup) {
        const middle = Math.ceil(open.length / 2);
        return (yield* this.#clear(open.slice(0, middle))) ?? (yield* this.#clear(open.slice(middle)));
      }
      const rule = yield* bisectGroup(this.#id, open, this.#attempts, this.#withAllRules, this.#mayRunSeveral);
      if (rule === undefined) break;
      yield* this.#tryAlone(rule);
      const defect = this.#settled.has(rule) ? undefined : yield* this.#findDefect();
      if (defect) return defect;
    }
    return undefined;
  }

  /** The bisection chose the rule for its failures, so only the pairs of its trial can catch it. */
  *#tryAlone(rule: number): CaseSteps {
    const [{ board, clock }, settled] = [this.#place, this.#settled];
    if ((yield* this.#readBoard()).includes(rule) || settled.has(rule)) {
      // Another case has found this rule. One attempt shows whether this case needs it too.
      const [attempt] = (yield* runWithout(this.#id, [[rule]])) as [GroupAttempt];
      this.#attempts.push(attempt);
      if (attempt.passed) return;
      board.noteSharedRule(clock);
      while ((yield* this.#readBoard()).includes(rule) && !settled.has(rule)) clock.now += 1;
    }
    if (!settled.has(rule)) yield* board.holdTrial(rule, clock, this.#runTrial(rule));
    if (settled.has(rule))
      this.#attempts = this.#attempts.filter(({ removed, passed }) => passed || !removed.has(rule));
    this.#guards ||= settled.get(rule)?.result === 'caught';
  }

  *#runTrial(rule: number): CaseSteps<Settlement | undefined> {
    const { result, ...pairs } = yield* runTrial(this.#id, [[], [rule]], this.#trials.get(rule));
    const { head } = pairs;
    const before = (this.#trials.get(rule) ?? noPairs).head;
    for (let added = 0; added < head.runs - before.runs; added++) {
      this.#attempts.push({ removed: new Set([rule]), passed: added < head.passes - before.passes });
    }
    this.#trials.set(rule, pairs);
    if (result === 'unresolved') this.#place.board.unresolved.add(rule);
    if (result === 'fell') {
      this.#settled.set(rule, { ...pairs, id: this.#id, result: failsByErrors(head) ? 'broken' : 'caught' });
    } else if (head.runs >= searchThresholds.leastPairs && head.passes > 0) this.#acquitted.add(rule);
    return this.#settled.get(rule);
  }

  /** Says whether the case fails so many times before its passes take the lead. */
  *#failsWithout(group: number[], times: number): CaseSteps<boolean> {
    for (let tally = noAttempts; tally.passes <= countFailures(tally); ) {
      tally = addTallies(tally, yield* runOnce(this.#id, group));
      if (countFailures(tally) === times) return true;
    }
    return false;
  }

  get #onCopy(): Tally {
    return [...this.#trials.values()].map(({ base }) => base).reduce(addTallies, this.#copyTrial.head);
  }

  get #withAllRules(): Tally {
    return [this.#onProject, this.#copyTrial.base, this.#onCopy].reduce(addTallies);
  }

  *#findDefect(): CaseSteps<CaseDefect | undefined> {
    const { flaky, steady, flakyOdds, brokenCopyPairs } = searchThresholds;
    while (this.#onCopy.runs > 0 && this.#onCopy.passes === 0) {
      const trial = yield* runTrial(this.#id, ['project', []], this.#copyTrial);
      this.#copyTrial = trial;
      if (trial.result === 'held') break;
      if (trial.wins.base >= brokenCopyPairs && trial.head.passes === 0) return 'broken_copy';
    }
    for (;;) {
      const counts = this.#withAllRules;
      const odds = Math.exp(logLikelihood(counts, flaky) - logLikelihood(counts, steady));
      if (odds < searchThresholds.steadyOdds) return undefined;
      if (odds >= flakyOdds) return failsByErrors(counts) ? 'errors' : 'flaky';
      this.#onProject = addTallies(this.#onProject, yield* runOnce(this.#id, 'project'));
    }
  }
}
