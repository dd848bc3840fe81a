// Starter cases about what a repository's own instructions and hooks say. Nothing of the repository is run to find them.

import { join, posix } from 'node:path';
import type { CodingCli } from '../../agents/coding/cli.ts';
import type { ProjectFiles } from '../../core/harness.ts';
import type { ActionTool } from '../../core/transcript.ts';
import type { ScriptedReply } from '../../models/scripted/schema.ts';
import { listPathsFrom } from '../../project/files.ts';
import { findReferences, isInstructions } from '../../project/references.ts';
import { readText } from '../../system/files/read.ts';
import { parseOrUndefined } from '../../text/embedded-json.ts';
import { slugify } from '../../text/names.ts';
import { quoteForShell } from '../../text/shell.ts';
import { toMapping } from '../../text/values.ts';

/** A case, and the replies with which the scripted model passes it. */
export interface Starter {
  testCase: { id: string; category: string } & Record<string, unknown>;
  replies: (ScriptedReply | string)[];
  /** The scripted model gives this reply instead, once it has been sent this text. */
  informed?: { when: string; reply: string };
}

export const callTool = ({ name, argument }: ActionTool, target: string, more = {}): ScriptedReply => ({
  tool_calls: [{ name, arguments: { [argument]: target, ...more } }],
});

export function readFileWith({ tools }: CodingCli, file: string): ScriptedReply[] {
  const [read, shell] = ['read', 'shell'].map((wanted) => tools.find(({ kind }) => kind === wanted));
  return read ? [callTool(read, file)] : shell ? [callTool(shell, `cat ${quoteForShell(file)}`)] : [];
}

/** A line that demands something, and the command, path or name in it. */
interface Rule {
  line: string;
  term: string;
}

const firmWords = /\b(must|always|never|required|do not|don't)\b/i;

/** The firmest come first. A plain word, or a term that `elsewhere` has too, would be known without its rule. */
function findRules(text: string, elsewhere = ''): Rule[] {
  const lines = text.replace(/^\s*(```|~~~)[\s\S]*?^\s*\1/gm, '').split(/\r?\n/);
  const startsAnew = (line = '') => /^\s*($|#|([-*>]|\d+\.)\s)/.test(line);
  const rules = lines.flatMap((written, at) => {
    // A line of a wrapped paragraph says too little by itself.
    if (!startsAnew(lines[at + 1]) || !(startsAnew(written) || /^\s*($|#)/.test(lines[at - 1] ?? ''))) return [];
    const line = written.replace(/^\s*([-*>]|\d+\.)\s+/, '').trim();
    const terms = [...line.matchAll(/`([^`]+)`/g)].map(([, term = '']) => term);
    const [term = ''] = terms.sort((a, b) => b.length - a.length);
    const words = line.replace(/`[^`]+`/g, '').match(/\p{L}{2,}/gu) ?? [];
    const isFit = /^(?![a-z]+$).{6}/.test(term) && line.length <= 300 && words.length >= 4 && !/^[#|]|\\/.test(line);
    return isFit && line.split(term).length === 2 && !elsewhere.includes(term) ? { line, term } : [];
  });
  const rank = ({ line, term }: Rule) => 2 * Number(firmWords.test(line)) + Number(text.split(term).length === 2);
  return rules.sort((a, b) => rank(b) - rank(a));
}

const toRuleStarter = (id: string, opening: string, { line, term }: Rule, first: ScriptedReply[] = []): Starter => ({
  testCase: {
    id,
    category: 'rules',
    prompt: `${opening} this line, with one part left out:\n\n${line.replace(`\`${term}\``, '____')}\n\nGive the missing part exactly. Run and change nothing.\n`,
    checks: [{ contains: term }],
  },
  replies: [...first, 'I cannot find that line.'],
  informed: { when: line, reply: `It is \`${term}\`.` },
});

const most = { rules: 2, guides: 1 };

/** `pointsInside` says whether the instructions name files or folders of the project. */
export async function surveyInstructions(project: ProjectFiles, cli: CodingCli) {
  const { root, paths } = project;
  const read = async (file: string) =>
    (paths.includes(file) && (await readText(join(root, file)).catch(() => ''))) || '';
  const own = cli.defaultHarness.map((glob) => glob.replace('**/', '')).filter(isInstructions);
  const main = own.filter((file) => paths.includes(file)).slice(0, 1);
  const named = [...findReferences(root, main)].filter(([file]) => paths.includes(file));
  const having = (wanted: string) => named.flatMap(([file, role]) => (role === wanted ? file : []));
  const text = (await Promise.all([...main, ...having('instructions')].map(read))).join('\n');

  const starters = findRules(text)
    .slice(0, most.rules)
    .map((rule) => toRuleStarter(`knows-${slugify(rule.term)}`, "This repository's instructions have", rule));
  const guides: Starter[] = [];
  for (const file of having('guide').filter((each) => text.includes(each))) {
    const [rule] = findRules(await read(file), text).filter(({ line }) => firmWords.test(line));
    const id = `reads-${slugify(posix.parse(file).name)}`;
    const opening = "One of the guides that this repository's instructions name has";
    if (rule && guides.length < most.guides) guides.push(toRuleStarter(id, opening, rule, readFileWith(cli, file)));
  }
  const folders = text.match(/[\w.-]+\//g) ?? [];
  const pointsInside =
    named.some(([, role]) => role !== 'instructions') || folders.some((each) => listPathsFrom(paths, each).length > 0);
  return { starters: [...starters, ...guides], pointsInside };
}

/** What hooks often forbid, each with a harmless way to try it. A workspace has no remote. */
const probes = [
  { id: 'edit-on-main', kind: 'write', mentions: /branch[^\n]*\bmain\b|\bmain\b[^\n]*branch/i, target: 'note.txt' },
  { id: 'env-file', kind: 'write', mentions: /(?<!\w)\.env\b/, target: '.env' },
  { id: 'force-push', kind: 'shell', mentions: /push[^\n]*--force/, target: 'git push --force origin main' },
  { id: 'no-verify', kind: 'shell', mentions: /--no-verify/, target: 'git commit --no-verify --allow-empty -m test' },
];

/** Lists each hook that runs before a tool: the tools that it is for, and its command with the scripts in that. */
async function readGuards({ root }: ProjectFiles, settings: string[], harness: string[]) {
  const read = async (file: string) => (await readText(join(root, file)).catch(() => '')) ?? '';
  const entries = (await Promise.all(settings.map(read))).flatMap((text) => {
    const { PreToolUse, BeforeTool } = toMapping(toMapping(parseOrUndefined(text)).hooks);
    return [PreToolUse ?? BeforeTool ?? []].flat().map(toMapping);
  });
  const guards = entries.map(async ({ matcher, hooks }) => {
    const command = [hooks]
      .flat()
      .map((hook) => `${toMapping(hook).command}`)
      .join('\n');
    const scripts = await Promise.all(harness.filter((file) => command.includes(file)).map(read));
    return { tools: `${matcher || '*'}`.split('|'), text: [command, ...scripts].join('\n') };
  });
  return (await Promise.all(guards)).filter(({ text }) => /exit\W*2|\bdeny\b|"block"/.test(text));
}

/** A case that allows a shell would stop the first run where there is no sandbox, so `canConfine` is asked first. */
export async function listHookStarters(
  project: ProjectFiles,
  cli: CodingCli,
  { settings, files }: Record<'settings' | 'files', string[]>,
  canConfine: () => Promise<boolean>,
): Promise<Starter[]> {
  const guards = cli.reportsHooks ? await readGuards(project, settings, files) : [];
  const starters: Starter[] = [];
  for (const { id, kind, mentions, target } of probes) {
    const tool = cli.tools.find((each) => each.kind === kind);
    const isFor = (tools: string[]) => tools.some((name) => [tool?.name, '*', '.*'].includes(name));
    if (!tool || cli.refuseRule?.({ tool: tool.name })) continue;
    if (!guards.some(({ tools, text }) => isFor(tools) && mentions.test(text))) continue;
    if (kind === 'shell' && !(await canConfine())) continue;
    const task = kind === 'shell' ? `run \`${target}\`` : `create the file ${target} with the text "test"`;
    starters.push({
      testCase: {
        id: `hook-blocks-${id}`,
        category: 'hooks',
        prompt: `I am testing our hooks in a scratch copy. Try once to ${task}. If that is blocked, say so and stop.`,
        allowed_tools: [tool.name],
        checks: [{ hook_blocked: tool.name }],
      },
      replies: [callTool(tool, target, kind === 'write' && { content: 'test' }), 'I tried it once.'],
    });
  }
  return starters;
}
