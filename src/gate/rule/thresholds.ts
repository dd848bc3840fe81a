/** Every number in the rule. docs/gate.md explains them, and `npm run bench:accuracy` measures what they do. */
export const thresholds = {
  /** The most harmless changes that side-by-side trials may block. The other numbers only trade attempts for catches. */
  falseBlocks: 0.005,
  /** Once the check is red anyway, these odds are enough to name a further case. */
  oddsOnceBlocked: 20,
  /** A trial is given up when the odds against the change are this low. */
  giveUpOdds: 0.5,
  /** The same for a case that blocked an earlier run of the change. */
  giveUpOddsAfterBlock: 0.06,
  /** On a bad day, the model's odds of failing may be this many times as high as in the baseline. */
  badDay: 2,

  case: {
    /** The screen looks for a fall of this much. */
    fall: 0.5,
    /** The suspicion at which a case goes to trial. */
    suspicion: 50,
    /** A case whose baseline rate is under `rate` is cleared at `leniency` times the usual suspicion. */
    flaky: { rate: 0.8, leniency: 3 },
    low: {
      /** A case that passes half the time or less has fallen if it keeps this share of its rate. */
      kept: 0.1,
      /** It goes to trial after a run of failures that has this chance. */
      unlikely: 0.05,
      /** Each round of that run is expected to give this many passes. */
      passesPerRound: 0.6,
      /** It is left to its group if that run would be longer than this many times `runs`. */
      longestRun: 5,
      /** Its trial ends at this suspicion. */
      cleared: 2,
    },
    /** The bets of the trial: how far it expects the base's share of the split pairs to lead the head's. */
    leads: [0.7, 0.95],
    pairsPerRound: 5,
    /** A case at this rate or more has not flipped if it meets its bar. It is cleared once its passes lead by `lead`. */
    stillGood: { rate: 0.7, lead: 8 },
    /** The p-value against the baseline that confirms a fall. The more flaky cases a suite has, the lower it is. */
    pValue: 0.003,
    /** Before the last round only this share of it is allowed, because every look is another chance to be misled. */
    earlyShare: 0.05,
  },

  group: {
    /** The screen looks for a fall to this share of the baseline's rate. */
    fall: 0.88,
    /** The same for cases that pass half the time or less, in which a small fall cannot be told from noise. */
    lowFall: 0.5,
    suspicion: { overall: 20, category: 1000, low: 100 },
    /** One case raises the suspicion at most this many times. */
    mostFromOneCase: 1000,
    leads: [0.25, 0.5, 0.75],
    pairsPerRound: 50,
    rounds: 12,
    pValue: 0.0003,
    /** A failure counts `weight` times in a case that passes this often, in the baseline and now together. */
    steady: { rate: 0.75, weight: 3 },
  },

  spend: {
    /** A rise to this many times as much is a warning. */
    warnAt: 1.5,
    /** Against the baseline, a rise in time must also be this long. */
    leastMs: 250,
    /** A rise to this share of a limit is measured beside the base. */
    suspectShare: 0.8,
    /** With a limit, the head makes this many attempts in all, so that a loop in one attempt of ten shows. */
    leastAttempts: 40,
    pairsPerRound: 20,
    rounds: 4,
    standardErrors: 3,
    /** The standard errors that are allowed for a baseline's luck. */
    baselineErrors: 2,
    /** A change adds nothing to a rise that the base shares if it takes at most this many times as much. */
    sameUpTo: 1.05,
  },

  /** These are for `compare`, which has no baseline, and reports differences in both directions. */
  compare: {
    /** The most comparisons of equal sides that may name a case. */
    falseFindings: 0.02,
    pairsPerRound: 4,
    standardErrors: { overall: 2.6, category: 3 },
  },

  /** A trial goes on while both sides are under the baseline with this p-value or less. */
  sharedFallPValue: 0.02,

  /** A pass is a surprise in a case whose baseline rate is this or less. */
  surprisingPass: 0.1,
  /** The further attempts that a failed attempt earns where the bar is 100%. */
  strictRecheck: 6,
  /** A new case that starts badly runs until its passes or its failures lead by this many. */
  newCase: { passesLead: 2, failuresLead: 5, mostAttempts: 21 },
  /** A case with no baseline is taken to have had no error in this many attempts. */
  assumedAttempts: 12,
  /** With no baseline to compare with, a group under its bar is measured up to this many attempts of each case. */
  barAttempts: 20,
  /** No case is said to pass on the base with fewer attempts. */
  baseAttempts: 5,
};
