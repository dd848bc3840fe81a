import pLimit from 'p-limit';
import { type AgentDefinition, createAgent, defaultConcurrency } from '../agents/agent-types.ts';
import type { Agent } from '../core/agent.ts';
import { UsageError } from '../core/errors.ts';
import type { Session } from '../core/session.ts';
import type { Suite } from '../core/suite.ts';
import { configPath } from '../suite/config/config.ts';
import { redactor } from './redact.ts';

export interface AgentPlace {
  name: string;
  definition: AgentDefinition;
  /** The folder that holds its harness. */
  root: string;
}

export function printer(session: Session, suite: Suite): (text: string) => void {
  const redact = redactor(session.env, suite.config);
  return (text) => session.log.note(redact(text));
}

/** What no agent may read, wherever in the project it is kept. */
const withheldFiles = ({ cases, config }: Suite): string[] => [
  ...new Set([
    ...cases.flatMap(({ files, workspace }) => [...files, ...(workspace ? [workspace] : [])]),
    ...[...Object.values(config.agents), config.judge].flatMap((agent) => agent?.script ?? []),
  ]),
];

/** Holds an agent to its own concurrency. */
export function limitOf(definition: AgentDefinition): <T>(work: () => Promise<T>) => Promise<T> {
  const most = definition.concurrency ?? defaultConcurrency(definition.type);
  return Number.isFinite(most) ? pLimit(most) : (work) => work();
}

export const contextOf = (session: Session, suite: Suite, { name, root }: AgentPlace) => ({
  name,
  root,
  project: { root: suite.root, suiteDir: suite.dir, withheld: withheldFiles(suite) },
  env: session.env,
  prices: suite.config.prices,
  print: printer(session, suite),
});

/** Starts an agent, with its scripted model when the session is scripted. */
export async function openAgent(session: Session, suite: Suite, place: AgentPlace): Promise<Agent> {
  const { name, definition, root } = place;
  const context = contextOf(session, suite, place);
  const callsModel = definition.type !== 'module' && definition.type !== 'command';
  if (session.scripted && callsModel && !definition.script) {
    throw new UsageError({
      file: configPath(suite.dir),
      message: `"${name}" has no \`script\`, and a scripted run never calls a live model.`,
      fix: 'Give it a `script` file, or run without --scripted.',
    });
  }
  if (!session.scripted || !definition.script) return createAgent(definition, context);

  const { startScriptedModel } = await import('../models/scripted/model.ts');
  const model = await startScriptedModel(root, definition.script);
  try {
    const agent = await createAgent(definition, { ...context, scripted: (request) => model.endpoint(request) });
    return { attempt: (request) => agent.attempt(request), close: () => agent.close().finally(() => model.close()) };
  } catch (error) {
    await model.close();
    throw error;
  }
}

/** Closes an agent that may never have started. Whoever awaited the start has had that error. */
export const closeAgent = (agent: Promise<Agent> | undefined): Promise<void> | undefined =>
  agent?.then(
    (started) => started.close(),
    () => {},
  );
