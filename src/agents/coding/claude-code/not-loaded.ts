import type { Component, HarnessComponents } from '../../../core/components.ts';
import { describeFailedServer } from '../cli.ts';
import type { CliEnvironment } from '../launcher.ts';
import { findBrokenScript } from '../not-loaded.ts';
import type { ClaudeCodeEvent, SystemEvent } from './events.ts';
import { getPluginFolder } from './install.ts';

function isLoaded({ kind, name, frontMatter }: Component, init: SystemEvent): boolean {
  if (kind === 'subagent') return init.agents?.includes(name) ?? true;
  // The CLI does not list a skill that users cannot start, or one that waits until a file of its `paths` is touched.
  if (`${frontMatter['user-invocable']}` === 'false' || frontMatter.paths) return true;
  return init.slash_commands?.includes(name) ?? true;
}

function compareWithInit(init: SystemEvent, { components, plugins, mcpServers }: HarnessComponents): string[] {
  const absent = plugins.filter(({ name }) => init.plugins?.every((loaded) => loaded.name !== name));
  const servers = mcpServers.flatMap((server) => {
    const status = init.mcp_servers?.find(({ name }) => name === server.name)?.status ?? 'invalid';
    return ['connected', 'pending', 'disabled'].includes(status) ? [] : describeFailedServer(server, status);
  });
  // A plugin that did not load at all is named by its place in the arguments.
  const errors = (init.plugin_errors ?? []).map(({ plugin, message }) => ({
    name: plugins[Number(/^inline\[(\d+)\]$/.exec(plugin)?.[1])]?.name ?? plugin.replace(/@inline$/, ''),
    message,
  }));
  return [
    ...errors.map(({ name, message }) => `The plugin ${name} has an error (${message.replace(/\.$/, '')}).`),
    ...absent
      .filter(({ name }) => !errors.some((error) => error.name === name))
      .map(({ name, folder }) => `The plugin ${name} in ${folder} did not load.`),
    ...components
      .filter((component) => !absent.some(({ name }) => name === component.plugin) && !isLoaded(component, init))
      .map(({ kind, name, file }) => `The ${kind} ${name} (${file}) did not load.`),
    ...servers,
  ];
}

/** With input as a stream, the CLI runs its main agent in place of one that it cannot find, and reports no error. */
export function listMissingSubagent(event: ClaudeCodeEvent, subagent: string | undefined): string[] {
  const agents = event.type === 'system' && event.subtype === 'init' ? event.agents : undefined;
  // A plugin's subagent is also found without its prefix.
  if (!subagent || !agents || agents.some((name) => `:${name}`.endsWith(`:${subagent}`))) return [];
  return [`There is no subagent ${subagent}, only ${agents.join(', ')}.`];
}

/** Says which parts of the harness an event shows not to have loaded. */
export function listNotLoaded(
  event: ClaudeCodeEvent,
  harness: HarnessComponents,
  environment: CliEnvironment,
): string[] {
  const { workspace, inside } = environment;
  if (event.type === 'control_response') {
    return (event.response.response?.errors ?? []).flatMap(({ file = '', path, message }) => {
      // A fixture's own settings are not the harness.
      const own = harness.settings.find((name) => file.endsWith(`/${name}`) && name.startsWith('.claude/'));
      return own ? `${own} is not valid (${[path, message].filter(Boolean).join(': ')}).` : [];
    });
  }
  if (event.type !== 'system') return [];
  const { subtype, exit_code, stderr = '' } = event;
  const script =
    subtype === 'hook_response' &&
    exit_code &&
    findBrokenScript(exit_code, stderr, ['.claude/', `${inside.home}/plugins/`]);
  const reasons =
    event.subtype === 'init'
      ? compareWithInit(event, harness)
      : script
        ? [`The ${event.hook_name} hook cannot run (${script.trim()}).`]
        : [];
  // With the project's paths, a reason reads the same in every attempt.
  return reasons.map((reason) =>
    harness.plugins.reduce(
      (text, { name, folder }) =>
        text.replaceAll(`${getPluginFolder(inside.home, name)}/`, () => (folder === '.' ? '' : `${folder}/`)),
      reason.replaceAll(`${workspace}/`, ''),
    ),
  );
}
