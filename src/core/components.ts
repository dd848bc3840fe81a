export type ComponentKind = 'skill' | 'subagent' | 'command';

/**
 * A skill, subagent or command of a coding CLI's harness. Its front matter is always in the model's context. Its body
 * and the files beside it enter the context only when it is used. Paths start at the project root.
 */
export interface Component {
  kind: ComponentKind;
  /** The name that the CLI reports, such as `release:notes` for the skill `notes` of the plugin `release`. */
  name: string;
  /** Shorter names for it: without the plugin, or from the front matter. */
  aliases: string[];
  /** The Markdown file that defines it. */
  file: string;
  /** The other files in a skill's folder. */
  files: string[];
  plugin?: string;
  frontMatter: Record<string, unknown>;
  body: string;
}

export interface Plugin {
  name: string;
  folder: string;
  /** Set when the folder has no manifest that says all this, so that the CLI must be given one. */
  manifest?: Record<string, unknown>;
  /** Skill folders in `folder` that belong to other plugins of the same marketplace. */
  omitted: string[];
}

export interface McpServer {
  /** The name that the CLI reports, such as `plugin:release:tracker`. */
  name: string;
  aliases: string[];
  file: string;
  plugin?: string;
  config: Record<string, unknown>;
}

/** What a coding CLI's harness defines. */
export interface HarnessComponents {
  components: Component[];
  plugins: Plugin[];
  mcpServers: McpServer[];
  /** The files that configure the whole session: settings, hooks, manifests and lists of MCP servers. */
  settings: string[];
  /** What cannot load, such as a file that does not parse. Each is a sentence that names the file. */
  errors: string[];
  /** What is configured and is never loaded in an attempt, such as a plugin from another repository. */
  skipped: string[];
}

/** A component whose text reached the model in an attempt. */
export interface ComponentUse {
  kind: ComponentKind;
  name: string;
  /** `preload`: the front matter of a component in use names it. `read`: a tool or a hook read one of its files. */
  by: 'model' | 'slash_command' | 'preload' | 'read';
  aliases?: string[];
}

/** Reports and baselines store these labels, such as `skill release:notes`. */
export const labelComponent = ({ kind, name }: Pick<Component, 'kind' | 'name'>): string => `${kind} ${name}`;

/** A full name is preferred, because one plugin's short name may be another component's full name. */
export function findNamed<T extends { name: string; aliases?: string[] }>(items: T[], name: string): T[] {
  const exact = items.filter((item) => item.name === name);
  return exact.length > 0 ? exact : items.filter(({ aliases }) => aliases?.includes(name));
}
