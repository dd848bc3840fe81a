/** Every number in the search. docs/gate.md explains them, and `npm run bench:mutation` measures what they do. */
export const searchThresholds = {
  /** A case is searched while its attempts with all rules fit the rate `steady` better than the rate `flaky`. */
  steady: 0.8,
  flaky: 0.4,
  /** At these odds for `flaky`, the case is given up. */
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
    { kept: 0.04, prior: 0.8 },
    { kept: 0.35, prior: 0.2 },
  ],
  /** The bisection ends when one rule, or no rule, is this likely to be the cause. */
  ruleFound: 0.6,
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
  /** The steps for which a case gives way after it has passed its first group, and its second. */
  pauses: [3, 10],
  /** After its first trial, a case reads the other cases' findings as they were this many steps ago. */
  oldNews: 6,
};
