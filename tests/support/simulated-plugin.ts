// This is a plugin of skills with its suite, and a simulation of Claude Code that answers from the plugin's files.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listClaudeCodeComponents } from '../../src/agents/coding/claude-code/components.ts';
import { createUseFinder } from '../../src/agents/coding/components/used.ts';
import type { Agent, AgentContext, AgentDefinition } from '../../src/core/agent.ts';
import type { Component } from '../../src/core/components.ts';

export const skillFile = (skill: number, file = 'SKILL.md'): string => `skills/s${skill}/${file}`;

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** Each skill has three cases. Every fifth skill also uses the next one. */
export function createPluginFiles(skills: number, config: object = {}): Record<string, string> {
  const steps = '\nThen check the result against the request, and report what you did.'.repeat(90);
  const cases = range(skills * 3).map((n) => ({ id: `c${n}`, prompt: `topic-${n % skills}.`, expected: 'ok' }));
  return {
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'kit' }),
    'CLAUDE.md': 'Be brief.\n',
    'hooks/hooks.json': JSON.stringify({ hooks: {} }),
    'hooks/guard.sh': '#!/bin/sh\n',
    'evals/passbar.yaml': JSON.stringify({ agents: { kit: { type: 'claude-code', plugins: ['.'] } }, ...config }),
    'evals/cases/all.json': JSON.stringify(cases),
    ...Object.fromEntries(
      range(skills).flatMap((n) => [
        [
          skillFile(n),
          `---\ndescription: Use for topic-${n}.\n---\n${n % 5 ? '' : `Also use kit:s${n + 1}.`}${steps}\n`,
        ],
        [skillFile(n, 'reference.md'), 'These are the details.\n'],
      ]),
    ),
  };
}

/** This stands for the CLI's own system prompt and tools. */
const systemTokens = 18_000;

const countTokens = (text: string) => Math.ceil(text.length / 4);

/**
 * The agent starts the last skill whose description has the prompt's topic. It answers wrongly if that skill is for
 * another topic, or if anything that it reads says BROKEN. What is always in context is cached after the first attempt.
 */
export function simulateClaudeCode({ plugins }: AgentDefinition, { root }: Pick<AgentContext, 'root'>): Agent {
  const found = listClaudeCodeComponents(root, plugins);
  const findUses = createUseFinder(found);
  const read = (file: string) => readFileSync(join(root, file), 'utf8');
  const descriptions = found.components.map(({ frontMatter }) => String(frontMatter.description));
  const always = ['CLAUDE.md', 'hooks/guard.sh'].map(read).join('');
  let uncached = systemTokens + countTokens(always + descriptions.join(''));

  function answer(prompt: string) {
    const matching = found.components.filter((_, index) => descriptions[index]?.includes(prompt));
    const others = (skill: Component) => found.components.filter(({ name }) => skill.body.includes(`use ${name}.`));
    const skills = matching.slice(-1).flatMap((skill) => [skill, ...others(skill)]);
    const text = skills.flatMap(({ body, files }) => [body, ...files.map(read)]).join('');
    const calls = skills.map(({ name }) => ({
      name: 'Skill',
      arguments: { skill: name },
      action: { kind: 'skill' as const, target: name },
      result: '',
    }));
    const usage = { input_tokens: uncached + countTokens(prompt + text), output_tokens: 0 };
    uncached = 0;
    const isRight = matching.length === 1 && !(always + text).includes('BROKEN');
    return { answer: isRight ? 'ok' : 'no', tool_calls: calls, messages: [], usage, usd: 0, used: findUses({ calls }) };
  }

  const close = async () => {};
  return { start: async () => ({ send: async ({ prompt }) => answer(prompt), close }), close };
}
