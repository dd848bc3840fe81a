/** Every number in the rule. docs/gate.md explains them, and `npm run bench:accuracy` measures what they do. */
export const thresholds = {
  /** A flip needs this surprise or less, divided by one more than the number of unsteady cases. */
  flip: 0.003,
  /** Before the cap it needs this share of that, since every look is another chance to be fooled. */
  early: 0.05,
  /** A flip is never believed before this many further attempts. */
  recheck: 2,
  /** A suspect is cleared once its passes lead its misses by this many. */
  lead: 3,
  /** A case that passed this often in the baseline has more to lose, and needs a longer lead. */
  solid: { rate: 0.9, lead: 5 },
  /** It is also cleared once it can no longer flip, unless its surprise is under this. */
  ordinary: 0.05,
  /** The further attempts that a miss earns where the bar is 100%. */
  reproduce: 4,
  /** In a group, the misses of a case that passes this often, then and now together, count `weight` times. */
  steady: { rate: 0.75, weight: 3 },
  /** A surprise of `suspect` or less earns another round, and one of `convict` or less fails the gate. */
  overall: { suspect: 0.1, convict: 0.001 },
  /** `convict` is divided by the number of categories. */
  category: { suspect: 0.03, convict: 0.002 },
  agentErrors: { suspect: 0.1, convict: 0.001 },
  /** A cause is named when it makes the attempts this many times likelier than the other cause does. */
  causeOdds: 100,
};
