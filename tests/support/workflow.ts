import { parse } from 'yaml';
import { checkout, runAction } from './action.ts';
import { project } from './project.ts';

const scopes = ['contents', 'pull-requests', 'issues', 'statuses', 'actions', 'checks'];

/** Enough of GitHub's expressions for the workflows that `init` writes. Their operators mean the same in JavaScript. */
function evaluate(expression, contexts) {
  const source = expression.replace(/'[^']*'|\b[a-z]+(\.[\w-]+)+/g, (part) =>
    part.startsWith("'") ? part : `get('${part}')`,
  );
  const names = {
    get: (path) => path.split('.').reduce((value, key) => value?.[key], contexts),
    contains: (text, part) => text.includes(part),
    failure: () => false,
  };
  return new Function(...Object.keys(names), `return ${source}`)(...Object.values(names));
}

function isTriggered({ on }, { name, payload }) {
  return name in on && (on[name]?.types?.includes(payload.action ?? 'synchronize') ?? true);
}

/**
 * Runs a workflow as GitHub would for this event: with its triggers, conditions, permissions, checkout and inputs.
 * It returns the result of passbar's step, or nothing if no job ran. Shell steps and other actions are left out.
 */
export async function runWorkflow(hub, file, event, { secrets = {}, inputs = {}, env = {} } = {}) {
  const workflow = parse(hub.file(event.sha, `.github/workflows/${file}`));
  const [job] = Object.values(workflow.jobs);
  const isFork = event.payload.pull_request?.head.repo.full_name === 'contributor/shop';
  const defaults = Object.entries(workflow.on.workflow_dispatch?.inputs ?? {}).map(([name, input]) => [
    name,
    input.default ?? input.options?.[0],
  ]);
  const contexts = {
    github: { event: event.payload, ref: event.ref },
    inputs: { ...Object.fromEntries(defaults), ...inputs },
    secrets: isFork || event.actor === 'dependabot[bot]' ? {} : secrets,
  };
  const fill = (value) => String(value).replace(/\$\{\{(.*?)\}\}/g, (_, inner) => evaluate(inner, contexts) ?? '');
  const fillAll = (values = {}) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]));
  if (!isTriggered(workflow, event) || ['', 'false'].includes(fill(job.if ?? true))) return undefined;

  const find = (action) => job.steps.find(({ uses }) => uses?.includes(action));
  const given = find('actions/checkout@') && fillAll(find('actions/checkout@').with);
  const workspace = given
    ? checkout(hub, given.ref ?? event.sha, { depth: Number(given['fetch-depth'] ?? 1) })
    : project();
  for (const scope of scopes) {
    if (!job.permissions[scope]) hub.deny(`${scope}: read`);
    if (job.permissions[scope] !== 'write' || isFork) hub.deny(`${scope}: write`);
  }
  const step = find('/passbar@');
  const options = { workspace, workflow: file, inputs: fillAll(step.with), env: { ...env, ...fillAll(step.env) } };
  const result = await runAction(hub, event, options).finally(() => hub.denied.clear());
  return { ...result, cancelsEarlierRun: fill(workflow.concurrency?.['cancel-in-progress']) === 'true' };
}
