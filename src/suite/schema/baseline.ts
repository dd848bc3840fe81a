import Type, { type TSchema } from 'typebox';

const byName = <T extends TSchema>(value: T) =>
  Type.Unsafe<Record<string, unknown>>({ type: 'object', additionalProperties: value });
const names = Type.Array(Type.String());
const share = Type.Number({ minimum: 0, maximum: 1 });
const whole = (minimum: number) => Type.Integer({ minimum, maximum: 1_000_000 });
const oneOf = (...values: string[]) => Type.Unsafe<string>({ type: 'string', enum: values });
const counts = { passes: whole(0), runs: whole(1), errors: whole(0) };
const texts = (...keys: string[]) => Object.fromEntries(keys.map((key) => [key, Type.String()]));

const policy = Type.Object({
  runs: whole(1),
  baseline_runs: whole(1),
  confirm: whole(0),
  bars: Type.Object({ overall: Type.Optional(share), default: Type.Optional(share), categories: byName(share) }),
  pr: oneOf('affected', 'smoke'),
  on_unresolved: oneOf('warn', 'fail'),
  on_drift: oneOf('fail', 'warn'),
  approvers: names,
  calibration: Type.Object({ required: Type.Boolean(), agreement: share, false_passes: whole(0) }),
  agents: byName(Type.Object({ type: Type.String(), harness: names })),
  judge: Type.Unsafe<unknown>({ ...Type.Object(texts('name', 'fingerprint')), type: ['object', 'null'] }),
});

/** All that a verdict rests on. A pull request can edit the file by hand, so none of it is taken on trust. */
export const baselineSchema = Type.Object({
  format: Type.Literal(1),
  scripted: Type.Boolean(),
  per_attempt: Type.Object({ tokens: Type.Number(), duration_ms: Type.Number() }),
  policy,
  cases: byName(Type.Object({ ...counts, ...texts('category', 'fingerprint'), covers: Type.Optional(names) })),
  holdouts: byName(Type.Object(counts)),
  approvals: Type.Array(
    Type.Object({
      ...texts('by', 'at'),
      note: Type.String({ pattern: '\\S' }),
      run_url: Type.Optional(Type.String()),
      accepted: Type.Array(Type.Object(texts('kind', 'subject', 'before', 'after'))),
    }),
  ),
});
