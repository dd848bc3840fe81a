import { cpSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readBaseline } from '../../baseline/format.ts';
import { type Case, needsJudge, needsUser } from '../../core/case.ts';
import type { Session } from '../../core/session.ts';
import type { Config } from '../../core/suite.ts';
import { indexProjectFiles } from '../../project/files.ts';
import { createRedactor } from '../../runner/redact.ts';
import { orderCaseKeys } from '../../suite/cases/format.ts';
import type { RawCase } from '../../suite/cases/schema.ts';
import { configPath, peekConfig } from '../../suite/config/config.ts';
import { loadGrowingSuite } from '../../suite/load.ts';
import { findFreePath, isTaken, resolveInProject } from '../../system/files/paths.ts';
import { isFile } from '../../system/files/read.ts';
import { writeFileAtomic } from '../../system/files/write.ts';
import { count, whole } from '../../text/figures.ts';
import { slugify } from '../../text/names.ts';
import { showList } from '../../text/wording.ts';
import { baselineCommand } from '../baseline/recorded.ts';
import { chooseFolder } from '../init/init.ts';
import { planNewAgents, useExistingAgents } from './agents.ts';
import {
  buildCase,
  describeChanges,
  formatCaseFiles,
  incompleteTag,
  isIncomplete,
  loadCases,
  reviewAssertions,
} from './case-files.ts';
import { applyLimit, type Entry, leaveOut, listEntries, listPending, markRepeated } from './entries.ts';
import type { SourceOptions } from './formats/importer.ts';
import { type ReadSource, readSources } from './formats/registry.ts';

export interface ImportOptions extends SourceOptions {
  agent?: string;
  category?: string;
  limit?: number;
}

export interface ImportResult {
  /** The suite's folder. */
  dir: string;
  sources: ReadSource[];
  entries: Entry[];
  files: string[];
  /** Unset when the suite has no baseline yet. */
  baseline?: { scripted: boolean };
}

/** Sets aside the cases that the suite has already, and those that differ from another only in their labels. */
function setAsideKnown(loaded: Map<Entry, Case>, existing: Case[]): void {
  const byId = new Map(existing.map(({ id, sharedId = id, fingerprint }) => [sharedId, fingerprint]));
  const known = new Set(byId.values());
  const seen = new Set<string>();
  for (const [entry, { id, fingerprint }] of [...loaded].sort(([a], [b]) => (a.id < b.id ? -1 : 1))) {
    // The workspace is not written yet, so the fingerprint does not cover it.
    const isComparable = !entry.files?.size;
    if (isComparable && byId.has(id) && byId.get(id) !== fingerprint) {
      entry.source.note(
        entry.place,
        "The suite's case differs from its source now, and is kept. Delete it to import it again.",
      );
    }
    if (entry.status) continue;
    if (isComparable && seen.has(fingerprint)) markRepeated(entry);
    else if (byId.has(id) || (isComparable && known.has(fingerprint))) entry.status = 'kept';
    if (isComparable) seen.add(fingerprint);
  }
}

/** Writes the cases and their workspaces under names that no file has, and returns those names. */
async function writeCases(root: string, dir: string, read: ReadSource, built: [Entry, RawCase][]): Promise<string[]> {
  const written: string[] = [];
  const claim = (folder: string, name: string) => {
    const path = findFreePath(root, posix.join(dir, folder, name));
    written.push(path);
    return path;
  };
  const cases = built.map(([entry, keys]): [Entry, RawCase] => {
    if (!entry.files?.size) return [entry, keys];
    const workspace = claim('fixtures', slugify(entry.id));
    for (const [path, from] of entry.files)
      cpSync(from, resolveInProject(root, posix.join(workspace, path)), { dereference: true });
    return [entry, orderCaseKeys({ ...keys, workspace })];
  });
  // Most sources have the same few names, so the folder above them tells them apart.
  const parts = read.source.path
    .replace(/\.\w+$/, '')
    .split('/')
    .filter((part) => !/^(evals|promptfooconfig|\.+)$/.test(part));
  for (const [ending, text] of formatCaseFiles(read, cases))
    await writeFileAtomic(resolveInProject(root, claim('cases', slugify(parts.at(-1) ?? read.format) + ending)), text);
  return written;
}

/** Converts another tool's tests, or a data set, to cases. It calls no model, runs none of their code and changes no file. */
export async function importCases(
  { root, evals, env }: Session,
  path: string,
  options: ImportOptions,
): Promise<ImportResult> {
  const sources = await readSources(root, path, options);
  const dir = await chooseFolder(root, evals);
  const suite = isFile(join(root, configPath(dir))) ? await loadGrowingSuite(root, dir) : undefined;
  const redact = createRedactor(env, suite?.config);
  const entries = listEntries(sources, suite?.cases ?? [], redact);
  for (const entry of listPending(entries)) if (entry.lost) leaveOut(entry, entry.lost);
  applyLimit(entries, options.limit);

  const candidates = listPending(entries);
  const agents = suite
    ? useExistingAgents(suite, options.agent)
    : await planNewAgents(root, dir, candidates, options.agent);
  const home = suite ?? {
    dir,
    project: await indexProjectFiles(root, dir),
    config: peekConfig(agents.listFiles(candidates, true).get(configPath(dir)) ?? '') as Config,
  };
  const built = new Map<Entry, RawCase>();
  for (const entry of candidates) {
    await reviewAssertions(entry, home);
    entry.keys.category ??= options.category;
    built.set(entry, buildCase(entry, agents.getName(entry), home));
  }
  const loaded = await loadCases(built, home);
  setAsideKnown(loaded, suite?.cases ?? []);

  const fresh = [...loaded].filter(([entry]) => !entry.status);
  const needed = agents.listFiles(
    listPending(entries),
    fresh.some(([, testCase]) => needsJudge(testCase) || needsUser(testCase)),
  );
  const files: string[] = [];
  for (const [file, text] of fresh.length > 0 ? needed : []) {
    if (isTaken(root, file)) continue;
    await writeFileAtomic(resolveInProject(root, file), text);
    files.push(file);
  }
  for (const read of sources) {
    read.source.notes = redact(read.source.notes);
    const own = [...built].filter(([entry]) => !entry.status && entry.source === read.source);
    if (own.length > 0) files.push(...(await writeCases(root, dir, read, own)));
  }
  return { dir, sources, entries, files, baseline: await readBaseline(root, dir) };
}

const maxPlaces = 20;

function describeCounts(entries: Entry[]): string[] {
  const withStatus = (...wanted: Entry['status'][]) => entries.filter(({ status }) => wanted.includes(status));
  const say = ({ length }: Entry[], text: string) => (length > 0 ? `  ${count(length, 'case')} ${text}` : []);
  const all = withStatus(undefined, 'kept', 'left out').flatMap(({ assertions }) => assertions);
  const carried = withStatus(undefined, 'kept').flatMap(({ assertions }) => assertions.filter(({ lost }) => !lost));
  return [
    `  ${count(withStatus(undefined).length, 'case')} imported`,
    say(
      withStatus(undefined).filter(isIncomplete),
      `imported with fewer checks than the source, and tagged \`${incompleteTag}\``,
    ),
    say(withStatus('kept'), 'already in the suite, and not changed'),
    say(withStatus('repeated'), 'the same as another'),
    say(withStatus('over the limit'), 'over the limit'),
    say(withStatus('left out'), 'left out'),
    `  ${whole(carried.length)} of ${count(all.length, 'assertion')} came across`,
  ].flat();
}

/** Says what an import did, what it could not do, and what to do next. */
export function describeImport({ dir, sources, entries, files, baseline }: ImportResult, session: Session): string {
  const record = baselineCommand({ ...session, evals: dir, scripted: baseline?.scripted ?? session.scripted });
  const steps = [
    files.includes(configPath(dir)) &&
      `Check that ${configPath(dir)} has the agent that you want to test, and models that you have keys for.`,
    `Try the cases: ${record.replace('baseline', 'run')}`,
    `Record them in the baseline: ${record}${baseline ? ' --new' : ''}`,
    files.includes(configPath(dir)) &&
      `Add the workflows: ${record.replace('baseline', 'init').replace(' --scripted', '')}`,
  ].filter(Boolean);
  return [
    [
      `Read ${showList(sources.map(({ source, format }) => `${source.path} (${format})`))}:`,
      ...describeCounts(entries),
    ].join('\n'),
    ...describeChanges(
      sources.flatMap(({ source }) => source.notes),
      maxPlaces,
    ),
    files.length > 0 ? ['Wrote:', ...files].join('\n  ') : 'Nothing was written.',
    session.scripted &&
      'An import calls no model, so the cases are the same with --scripted. A scripted run needs a `script` for the agent.',
    files.length > 0 && ['Next:', ...steps.map((step, index) => `${index + 1}. ${step}`)].join('\n  '),
  ]
    .filter(Boolean)
    .join('\n\n');
}
