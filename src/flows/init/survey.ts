import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { getHarnessGlobs } from '../../agents/registry.ts';
import type { AgentDefinition } from '../../core/agent.ts';
import { indexProjectFiles } from '../../suite/harness/project-files.ts';
import { findReferencedFiles } from '../../suite/harness/references.ts';
import { isFile } from '../../system/files/read.ts';
import { createGlobMatcher } from '../../text/globs.ts';

/** An agent that a project seems to have. */
export interface DetectedAgent {
  name: string;
  agent: AgentDefinition & { system?: string };
  /** Its harness files. None for a starter, whose system prompt is still to be written. */
  files: string[];
  subagents: string[];
}

const model = 'claude-sonnet-5-6';

const textOf = (root: string, file: string) => (isFile(join(root, file)) ? readFileSync(join(root, file), 'utf8') : '');

const subagentsIn = (root: string, files: string[], glob: string) =>
  files
    .filter(createGlobMatcher([glob]))
    .map((file) => /^name:\s*["']?([\w-]+)/m.exec(textOf(root, file))?.[1] ?? posix.basename(file, '.md'));

function codingCli(root: string, files: string[], agent: AgentDefinition, subagentGlob: string): DetectedAgent {
  const standard = files.filter(createGlobMatcher(getHarnessGlobs(agent)));
  const extra = findReferencedFiles(root, standard, files);
  return {
    name: agent.type,
    agent: extra.length > 0 ? { ...agent, harness: [...getHarnessGlobs(agent), ...extra] } : agent,
    files: [...standard, ...extra],
    subagents: subagentsIn(root, files, subagentGlob),
  };
}

/** The agents to start a suite with: each coding CLI that the project configures, or else one on the Messages API. */
export async function detectAgents(root: string, dir: string): Promise<DetectedAgent[]> {
  const { paths: files } = await indexProjectFiles(root, dir);
  const has = (...globs: string[]) => files.some(createGlobMatcher(globs));
  const found: DetectedAgent[] = [];
  if (has('CLAUDE.md', '.claude', '.mcp.json')) {
    found.push(codingCli(root, files, { type: 'claude-code' }, '.claude/agents/**/*.md'));
  }
  if (has('opencode.json', 'opencode.jsonc', '.opencode') || (has('AGENTS.md') && found.length === 0)) {
    found.push(codingCli(root, files, { type: 'opencode' }, '.opencode/agent{,s}/*.md'));
  }
  if (found.length > 0) return found;

  const prompt = files.find(
    (file) => /(^|\/)(system([-_.]?prompt)?|prompt)\.(md|txt)$/i.test(file) && !/(^|\/)(docs?|tests?)\//.test(file),
  );
  const system = prompt ?? posix.join(dir, 'harness/system.md');
  const agent = { type: 'anthropic', model, system, harness: [system] };
  return [{ name: 'assistant', agent, files: prompt ? [prompt] : [], subagents: [] }];
}
