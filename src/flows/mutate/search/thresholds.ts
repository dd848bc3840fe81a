/** Every number in the search. docs/gate.md explains them, and `npm run bench:mutation` measures what they do. */
export const searchThresholds = {
  /** A case's attempts with all rules give the odds that it passes at the rate `flaky`, and not at the rate `steady`. */
  steady: 0.8,
  flaky: 0.4,
  /** Under `steadyOdds`, the case is searched. At `flakyOdds`, it is given up. */
  steadyOdds: 0.55,
  flakyOdds: 20,
  /** A copy is broken if a case never passes in it, and wins this many pairs in the project. */
  brokenCopyPairs: 10,

  /** The pass rates that the bisection allows for, each with how likely it is at the start. */
  rates: [
    { rate: 0.98, prior: 0.7 },
    { rate: 0.85, prior: 0.2 },
    { rate: 0.6, prior: 0.1 },
  ],
  /** The same for the share of its pass rate that a case keeps without a rule that it needs. */
  falls: [
    { kept: 0.04, prior: 0.85 },
    { kept: 0.35, prior: 0.15 },
  ],
  /** The bisection ends when one rule, or no rule, is this likely to be the cause. */
  ruleFound: 0.55,
  noRule: 0.75,
  /** After this many attempts it names the likeliest rule. */
  bisectionAttempts: 20,
  /** After this many rules of a group have had a trial to no avail, the group is halved. */
  trialsInGroup: 3,

  /** These odds catch a rule if the copy with it has won every pair. Each other pair doubles them, up to the gate's own. */
  leastOdds: 9.5,
  leastPairs: 4,
  mostPairs: 30,
  /** A trial is given up when the passes without the rule are this many more than twice the failures. */
  passesLead: 3,

  /** What it takes to find and confirm a rule with a steady case, as `npm run bench:mutation` measures. */
  attemptsPerRule: 16,
  stepsPerRule: 15,
  /** The steps between the starts of two cases that share a slot. */
  firstSteps: 3,
  /** The steps for which a case gives way after it has passed its first group, and its second. */
  pauses: [3, 4],
  /** After the first steps, a case reads the other cases' findings as they were `findingsDelay` steps ago. */
  busySteps: 13,
  findingsDelay: 6,
  /** It reads the newest ones again after this many failures without a rule that another case found. */
  sharedRules: 3,

  /** From this step on, a case makes several attempts at once. */
  lateStep: 18,
  /** It tries this many of the groups that are left. */
  groupsAtOnce: 3,
  /** It cuts twice once a rule is this likely. Before that, a second rule that it needs would often mislead it. */
  twoCutsChance: 0.06,
};
