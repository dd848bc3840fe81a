import type { Agent, AgentContext, AgentDefinition } from '../../core/agent.ts';
import type { Suite } from '../../core/suite.ts';
import { digest, filesDigest } from '../../system/files/digest.ts';

/** A server on this machine gets another port in each run. */
const digestAddress = (url: string) => digest(url.replace(/^(https?:\/\/)(127\.0\.0\.1|localhost):\d+/, '$1localhost'));

/** The same request gets another reply from another server or script, and no request shows which that is. */
export async function describeModels(
  { root, config }: Suite,
  definition: AgentDefinition,
  context: AgentContext,
  { access }: Agent,
): Promise<Record<string, string>> {
  if (context.scripted) {
    const helpers = [config.judge?.script, config.user?.script].filter((file) => file !== undefined);
    return { 'the script': digest([filesDigest(context.root, [definition.script ?? '']), filesDigest(root, helpers)]) };
  }
  const { listLiveRoutes } = await import('../../models/gateway/live.ts');
  const routes = await listLiveRoutes(context.root, context.env);
  const ofClouds = Object.entries(context.env).filter(
    ([name, url]) => url && /^ANTHROPIC_\w+_(BASE_URL|RESOURCE)$/.test(name),
  );
  const addresses = [
    ...routes.flatMap(({ name, target, isHome }) => (isHome ? [] : [[name, target]])),
    ...ofClouds,
    ...(access && !routes.some(({ target }) => target === access.baseUrl)
      ? [["the CLI's settings", access.baseUrl]]
      : []),
  ];
  return Object.fromEntries(
    addresses.map(([name, url]) => [`the model's address in ${name}`, digestAddress(url ?? '')]),
  );
}
