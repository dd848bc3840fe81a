import { wantedValue } from '../../documents/schema/builders.ts';
import { checksNothing, defineCheck, isEmptyValue } from './check.ts';
import { findDifferences, validateMatchers } from './matchers.ts';

const maxDifferences = 3;

export const stateCheck = defineCheck({
  schema: wantedValue("The tools' end state matches this, as with `expected`. It fails if the agent reports no state."),
  reads: 'calls',
  validate: (wanted) =>
    isEmptyValue(wanted) && !Array.isArray(wanted) ? [checksNothing('state', wanted)] : validateMatchers(wanted),
  run(wanted, { transcript: { state } }) {
    if (state === undefined) return 'the agent reported no `state`';
    return findDifferences(wanted, state, { subject: 'the state' }).slice(0, maxDifferences).join('; ') || undefined;
  },
});
