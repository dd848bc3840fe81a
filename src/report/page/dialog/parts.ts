import type { CheckResult } from '../../../core/attempt.ts';
import type { ToolCall } from '../../../core/transcript.ts';
import { duration } from '../../../text/figures.ts';
import { outcomeLooks } from '../attempts.ts';
import { badge, type Child, h, isEmpty } from '../dom.ts';

export const renderJson = (value: unknown): HTMLElement => h('pre', '', JSON.stringify(value, null, 2));

/** Renders a part of an attempt under its heading, unless it is empty. */
export const renderPart = (title: Child, content: Child): Child => !isEmpty(content) && [h('h4', '', title), content];

export function renderChecks(checks: CheckResult[]): Child {
  const items = checks.map(({ criterion, pass, reason }) => {
    const { sign, tone, word } = outcomeLooks[pass ? 'pass' : 'fail'];
    const mark = h('b', { className: tone, role: 'img', ariaLabel: word }, sign);
    return h('li', '', mark, h('div', '', criterion, reason && h('p', 'quiet', reason)));
  });
  return items.length > 0 && h('ul', 'checks', items);
}

/** A call that ended in an error is open, because its message is usually what the reader wants. */
export function renderToolCall(call: ToolCall): HTMLElement {
  const { name, result, error, denied_by, duration_ms, subagent } = call;
  const summary = h(
    'summary',
    '',
    h('code', '', subagent ? `${subagent} › ${name}` : name),
    h('span', 'arguments', JSON.stringify(call.arguments)?.slice(0, 200)),
    error && badge({ text: `${error.replace('_', ' ')}${denied_by ? ` by ${denied_by}` : ''}`, tone: 'bad' }),
    duration_ms !== undefined && h('small', '', duration(duration_ms)),
  );
  return h(
    'details',
    { className: 'call', open: error !== undefined },
    summary,
    call.arguments !== undefined && [h('p', 'facts', 'Arguments'), renderJson(call.arguments)],
    result && [h('p', 'facts', error ? 'Error' : 'Result'), h('pre', '', result)],
  );
}
