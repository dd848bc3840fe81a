import type { HarnessComponents } from '../../../core/components.ts';
import { describeFailedServer } from '../cli.ts';
import { findBrokenScript } from '../not-loaded.ts';
import type { CopilotEvent } from './reading.ts';

/** A skill in another tool's folder may be meant for that tool alone. */
export function compareWithEvents(events: CopilotEvent[], { components, mcpServers }: HarnessComponents): string[] {
  const find = (type: string) => events.find((event) => event.type === type)?.data;
  if (!find('user.message')) return [];
  const { skills = [] } = find('session.skills_loaded') ?? {};
  const { servers = [] } = find('session.mcp_servers_loaded') ?? {};
  return [
    ...components
      .filter(({ kind, file }) => kind === 'skill' && file.startsWith('.github/'))
      .filter(({ name }) => !skills.some((skill) => skill.name === name))
      .map(({ file }) => `Copilot CLI did not load the skill ${file}.`),
    ...mcpServers.flatMap((server) => {
      const { status = 'not loaded', error } = servers.find(({ name }) => name === server.name) ?? {};
      return ['connected', 'disabled'].includes(status)
        ? []
        : describeFailedServer(server, error?.split(/[;\n]/)[0] ?? status);
    }),
  ];
}

/** Only the log tells of a subagent or a hook that the CLI went on without. */
export function readLog(log: string): { notLoaded: string[]; hookErrors: string[] } {
  const notLoaded: string[] = [];
  const hookErrors: string[] = [];
  for (const entry of log.split(/^\S+Z \[\w+\] (?:\[\S+\] )?/m)) {
    const [line = ''] = entry.split('\n');
    if (/^\.github\/agents\/|^Invalid hook configuration/.test(line)) notLoaded.push(`Copilot CLI says: ${line}.`);
    const [, event, code] = /^Error in (\w+) hook(?:.*failed with code (\d+))?/.exec(line) ?? [];
    if (!event) continue;
    const script = findBrokenScript(Number(code), entry.split('Stderr: ')[1] ?? '', ['.github/', '.claude/', './']);
    if (script) notLoaded.push(`A ${event} hook cannot run (${script}).`);
    else hookErrors.push(`A ${event} hook ${code ? `failed with exit code ${code}` : 'did not finish'}.`);
  }
  return { notLoaded, hookErrors };
}
