/** Every number in the rule. docs/gate.md explains them, and `npm run bench:accuracy` measures what they do. */
export const thresholds = {
  /** A flip needs this surprise or less, divided by the number of passing cases. */
  flip: 0.003,
  /** A flip is never believed before this many further attempts. */
  recheck: 2,
  /** A suspect is cleared once its passes lead its misses by this many. */
  lead: 3,
  /** It is also cleared once it has passed and its surprise is this or more. */
  ordinary: 0.3,
  /** The further attempts that a miss earns where the bar is 100%. */
  reproduce: 4,
  /** A surprise of `suspect` or less earns another round, and one of `convict` or less fails the gate. */
  overall: { suspect: 0.1, convict: 0.002 },
  /** `convict` is divided by the number of categories. */
  category: { suspect: 0.03, convict: 0.002 },
  agentErrors: { suspect: 0.1, convict: 0.001 },
};
