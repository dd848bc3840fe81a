import { lstat, readFile, realpath, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import Type from 'typebox';
import { AttemptError, errorMessage } from '../../core/errors.ts';
import { closed, flag, text, texts } from '../../documents/schema/builders.ts';
import { childEnvironment } from '../../system/environment.ts';
import { isWithin } from '../../system/files/paths.ts';
import { type ProcessResult, runProcess } from '../../system/process.ts';
import { openSandbox } from '../../system/sandbox.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { clipMiddle, oneLine } from '../../text/plain-text.ts';
import { showList, showValue } from '../../text/wording.ts';
import { checksNothing, defineCheck, type Failure, isEmptyValue, textsSchema, warnOnly } from './check.ts';
import { compareCount, countSchema, validateCount } from './counts.ts';
import { matchText, searchTexts, validatePattern, validateTexts } from './text.ts';

const maxMegabytes = 16;

const fileSettings = closed({
  path: Type.String({ minLength: 1, description: "The file's path in the workspace." }),
  exists: flag('With `false`, the file must not exist.'),
  contains: Type.Optional(textsSchema('The file contains this text.')),
  not_contains: Type.Optional(textsSchema('The file does not contain this text.')),
  regex: text('This pattern matches in the file.'),
  not_regex: text('This pattern matches nowhere in the file.'),
});

export const fileCheck = defineCheck({
  schema: Type.Union([Type.String({ minLength: 1 }), fileSettings], {
    description: 'This file is in the workspace when the agent is done. Give its path, or a mapping.',
  }),
  reads: 'workspace',
  usesExact: true,
  validate(wanted, exact) {
    const { path, exists, contains, not_contains, regex, not_regex } =
      typeof wanted === 'string' ? { path: wanted } : wanted;
    const problems = [
      ...validateTexts('contains', contains, exact),
      ...validateTexts('not_contains', not_contains, exact),
      ...[regex, not_regex].flatMap((pattern) => (pattern ? validatePattern(pattern) : [])),
    ];
    if (/^(?:\/|\.\.(?:\/|$))/.test(posix.normalize(path))) {
      problems.push({
        message: `the file ${showValue(path)} is outside the workspace`,
        fix: 'give a path relative to the workspace',
      });
    }
    if (exists === false && path.includes('*')) {
      problems.push({
        message: `${showValue(path)} is taken as one file's name, so the check could never fail`,
        fix: 'for a glob, use `diff: { not_touches: […] }`',
      });
    }
    if (exists === false && (contains ?? not_contains ?? regex ?? not_regex) !== undefined) {
      problems.push({
        message: `the file ${showValue(path)} must not exist, so it has no text to check`,
        fix: 'remove one of the two',
      });
    }
    return problems;
  },
  async run(wanted, { workspace, exact }) {
    const {
      path,
      exists = true,
      contains,
      not_contains,
      regex,
      not_regex,
    } = typeof wanted === 'string' ? { path: wanted } : wanted;
    const root = await realpath(await workspace.path());
    if (!exists) return (await lstat(join(root, path)).catch(() => undefined)) && `${path} exists`;

    const real = await realpath(join(root, path)).catch(() => undefined);
    if (!real) return `${path} does not exist`;
    // The agent made this folder. A link in it may point at any file of the machine, and a pipe would never end.
    if (!isWithin(root, real)) return `${path} is a link that leaves the workspace`;
    if ((contains ?? not_contains ?? regex ?? not_regex) === undefined) return undefined;
    const stats = await stat(real);
    if (!stats.isFile()) return `${path} is not a file`;
    if (stats.size > maxMegabytes * 2 ** 20) return `${path} is larger than ${maxMegabytes} MB`;

    const content = await readFile(real, 'utf8');
    const { missing } = searchTexts(contains ?? [], content, exact);
    if (missing.length > 0) return `${path} lacks ${missing.map(showValue).join(', ')}`;
    if (regex && !matchText(regex, content)) return `${path} has no match of ${showValue(regex)}`;
    const { present } = searchTexts(not_contains ?? [], content, exact);
    if (not_regex) present.push(...(matchText(not_regex, content)?.slice(0, 1) ?? []));
    return present.length > 0 ? `${path} contains ${present.map(showValue).join(', ')}` : undefined;
  },
});

export const diffCheck = defineCheck({
  schema: closed(
    {
      touches: texts('Each of these globs matches a changed path.'),
      not_touches: texts('No changed path matches these globs.'),
      only: texts('Every changed path matches one of these globs.'),
      added: Type.Optional(countSchema('The number of added lines, or `min` and `max`.')),
      removed: Type.Optional(countSchema('The number of removed lines, or `min` and `max`.')),
    },
    "The agent's changes to the workspace meet these conditions.",
  ),
  reads: 'diff',
  validate: (wanted) => [
    // An empty `only` means that nothing may change.
    ...Object.entries(wanted).flatMap(([name, value]) =>
      name !== 'only' && isEmptyValue(value) ? checksNothing(name, value) : [],
    ),
    ...(wanted.not_touches ?? [])
      .filter((glob) => /\\[\w*]|^\.\.\//.test(glob))
      .map((glob) => ({
        message: `the glob ${showValue(glob)} matches no path of the workspace`,
        fix: 'start at the workspace, and write / between folders',
      })),
    ...validateCount('added', wanted.added),
    ...validateCount('removed', wanted.removed),
  ],
  run({ touches = [], not_touches, only, added, removed }, { transcript }) {
    const files = transcript.diff?.files ?? [];
    // A rename touches both names, or moving a test away would get past `not_touches`.
    const changes = files.flatMap(({ path, from, status }) =>
      (from ? [from, path] : [path]).map((touched) => ({ path: touched, status })),
    );
    const describe = (some: typeof changes) => showList(some.map(({ path, status }) => `${path} (${status})`));
    const among = (globs: string[], inside: boolean) => {
      const matches = createGlobMatcher(globs);
      return changes.filter(({ path }) => matches(path) === inside);
    };
    const lines = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);

    const untouched = touches.filter((glob) => among([glob], true).length === 0);
    const forbidden = [
      ...new Set([...(not_touches ? among(not_touches, true) : []), ...(only ? among(only, false) : [])]),
    ];
    const failures = [
      untouched.length > 0 && `no change to ${showList(untouched)} (changed: ${describe(changes) || 'nothing'})`,
      forbidden.length > 0 && `the diff touches ${describe(forbidden)}`,
      added !== undefined && compareCount(added, lines('added'), 'lines added'),
      removed !== undefined && compareCount(removed, lines('removed'), 'lines removed'),
    ];
    return failures.filter(Boolean).join('; ') || undefined;
  },
});

const lastLines = 5;

function describeFailure({ code, stdout, stderr }: ProcessResult): Failure {
  if (code === 0) return undefined;
  const output = clipMiddle(oneLine(`${stdout}\n${stderr}`.trim().split('\n').slice(-lastLines).join('\n')), 300);
  return `exit code ${code}${output && `: ${output}`}`;
}

export const runCheck = defineCheck({
  schema: Type.Unsafe<string | string[]>({
    type: ['string', 'array'],
    items: { type: 'string' },
    description: 'This command exits with 0 in the workspace. Text runs in `sh`, and a list runs without a shell.',
  }),
  reads: 'workspace',
  validate(wanted) {
    if ([wanted].flat().join('').trim() === '') return [checksNothing('run', wanted)];
    const isScript = typeof wanted === 'string' && /[^\\&|\s][ \t]*\n\s*\S/.test(wanted);
    if (!isScript || /\bset -\w*e|\bexit\b|<</.test(wanted)) return [];
    const fix = 'start with `set -e`, or join the commands with &&';
    return warnOnly([{ message: '`run` has several lines, and only the exit code of the last one counts', fix }]);
  },
  async run(wanted, { transcript, workspace, project, env, signal }) {
    const command = typeof wanted === 'string' ? ['sh', '-c', wanted] : wanted;
    const cwd = await workspace.path();
    // The command runs what the agent wrote, so it must see no more than the agent could.
    const mode = transcript.sandbox === 'bubblewrap' ? 'required' : 'off';
    const context = { name: 'a `run` check', root: project.root, project, env };
    const sandbox = await openSandbox(mode, '/bin/sh', context);
    const confined = sandbox?.(command, [cwd]) ?? command;
    try {
      return describeFailure(await runProcess({ command: confined, cwd, env: childEnvironment(env), signal }));
    } catch (error) {
      signal.throwIfAborted();
      const problem = `could not be run: ${errorMessage(error)}`;
      // The agent can break a script in the workspace. A program that the machine lacks is not the agent's error.
      if (/^[^/]+\//.test(command[0] ?? '')) return `it ${problem}`;
      throw new AttemptError('judge', `the run check ${showValue(wanted)} ${problem}`);
    }
  },
});
