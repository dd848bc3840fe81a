import { posix } from 'node:path';
import { type Component, type ComponentUse, findNamed, type HarnessComponents } from '../../../core/components.ts';
import type { ToolCall } from '../../../core/transcript.ts';
import { toStrings } from './reader.ts';

/** What a turn shows about the components that it used. */
export interface UseEvidence {
  calls: ToolCall[];
  /** The slash command that the CLI ran for the prompt. */
  slashCommand?: string | undefined;
  /** For a CLI with no tool for skills: those that the prompt named, and those that the model chose. */
  namedSkills?: string[];
  chosenSkills?: string[];
  /** The subagent that runs in place of the main agent. */
  mainAgent?: string | undefined;
  /** What hooks printed, which can be a skill's text. */
  hookOutputs?: string[];
}

/** A file's last two parts are enough to know it, from whichever folder a tool reaches it. */
const getPathMarker = ({ kind, file }: Component) =>
  kind === 'skill' ? posix.dirname(file).split('/').slice(-2).join('/') : file.split('/').slice(-2).join('/');

/** The longest run of plain words in the body. It stays the same when the text is put in JSON or gets line numbers. */
const getTextMarker = ({ body }: Component) =>
  body.match(/\w[\w ,.-]{28,}\w/g)?.reduce((longest, run) => (run.length > longest.length ? run : longest));

const mentionsPath = (text: string, path: string) =>
  text
    .split(path)
    .slice(1)
    .some((rest) => !/^[\w-]/.test(rest));

/** Returns a function that lists the components which a turn used. */
export function createUseFinder({ components, plugins }: HarnessComponents): (evidence: UseEvidence) => ComponentUse[] {
  const subagents = components.filter(({ kind }) => kind === 'subagent');
  const runnable = components.filter(({ kind }) => kind !== 'subagent');
  const marked = components.map((component) => {
    // In an attempt, a plugin's folder has the plugin's name.
    const plugin = plugins.find(({ name }) => name === component.plugin);
    const file = plugin ? posix.join(plugin.name, posix.relative(plugin.folder, component.file)) : component.file;
    return { component, path: getPathMarker({ ...component, file }), text: getTextMarker(component) };
  });

  return ({ calls, slashCommand, namedSkills = [], chosenSkills = [], mainAgent, hookOutputs = [] }) => {
    const uses = new Map<string, ComponentUse>();
    function record({ kind, name, aliases }: Pick<ComponentUse, 'kind' | 'name' | 'aliases'>, by: ComponentUse['by']) {
      const isNew = !uses.has(`${kind} ${name} ${by}`);
      uses.set(`${kind} ${name} ${by}`, { kind, name, by, ...(aliases?.length && { aliases }) });
      return isNew;
    }
    function start(kind: 'skill' | 'subagent', name: unknown, by: ComponentUse['by']) {
      if (typeof name !== 'string') return;
      const known = findNamed(kind === 'skill' ? runnable : subagents, name.replace(/^\//, ''));
      // The CLI has components of its own, and a fixture may add some.
      if (known.length === 0 && by !== 'preload') record({ kind, name }, by);
      for (const { frontMatter } of known.filter((component) => record(component, by))) {
        for (const skill of toStrings(frontMatter.skills).flatMap((list) => list.split(/[\s,]+/)))
          start('skill', skill, 'preload');
        start('subagent', frontMatter.agent, by);
      }
    }

    start('subagent', mainAgent, 'preload');
    for (const name of [slashCommand, ...namedSkills]) start('skill', name, 'slash_command');
    for (const name of chosenSkills) start('skill', name, 'model');
    const made = calls.filter(({ error }) => error === undefined || error === 'failed');
    for (const { action, error } of made) {
      if (action?.kind === 'skill' && !error) start('skill', action.target, 'model');
      // A subagent that failed was still given its instructions.
      if (action?.kind === 'subagent') start('subagent', action.target, error ? 'read' : 'model');
    }

    // A list of file names shows nothing of their contents.
    const reads = made.filter(({ action }) => action?.kind !== 'list' && action?.kind !== 'skill');
    const seen = [...reads.flatMap((call) => [JSON.stringify(call.arguments), call.result]), ...hookOutputs].join('\n');
    // The CLI puts a file that a body names after `@`, or prints after `!`, in the context with no tool call.
    const bodies = components
      .filter(({ name }) => [...uses.values()].some((use) => use.name === name))
      .map(({ body }) => body);
    const named = [seen, ...(bodies.join('\n').match(/@\S+|!`.*?`/g) ?? [])].join('\n');
    for (const { component, path, text } of marked) {
      if (mentionsPath(named, path) || (text && seen.includes(text))) record(component, 'read');
    }
    return [...uses.values()];
  };
}
