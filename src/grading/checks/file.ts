import { lstat, readFile, realpath, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import Type from 'typebox';
import { closed, flag, text } from '../../documents/schema/builders.ts';
import { isWithin } from '../../system/files/paths.ts';
import { matchPattern } from '../../text/pattern.ts';
import { showValue } from '../../text/wording.ts';
import { defineCheck, textsSchema } from './check.ts';
import { searchTexts, validateTexts } from './contains.ts';
import { validatePattern } from './patterns.ts';

const maxMegabytes = 16;

const settings = closed({
  path: Type.String({ minLength: 1, description: "The file's path in the workspace." }),
  exists: flag('With `false`, the file must not exist.'),
  contains: Type.Optional(textsSchema('The file contains this text.')),
  not_contains: Type.Optional(textsSchema('The file does not contain this text.')),
  regex: text('This pattern matches in the file.'),
  not_regex: text('This pattern matches nowhere in the file.'),
});

export const fileCheck = defineCheck({
  schema: Type.Union([Type.String({ minLength: 1 }), settings], {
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
    if (regex && !matchPattern(regex, content)) return `${path} has no match of ${showValue(regex)}`;
    const { present } = searchTexts(not_contains ?? [], content, exact);
    if (not_regex) present.push(...(matchPattern(not_regex, content)?.slice(0, 1) ?? []));
    return present.length > 0 ? `${path} contains ${present.map(showValue).join(', ')}` : undefined;
  },
});
