import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { makeTemplate, openWorkspace } from '../../src/system/workspace/workspace.ts';
import { project } from '../support/project.ts';
import { checked } from './grading.ts';

/** A real workspace in which `work` has been done, and a function that checks it. */
export async function after(work) {
  const fixture = project({ 'src/a.js': 'one\ntwo\n', 'test/a.test.js': 'a test\n', 'test/b.test.js': 'another\n' });
  const template = await makeTemplate(fixture.dir);
  const workspace = openWorkspace(async () => template);
  onTestFinished(() => Promise.all([workspace.remove(), template.remove()]));
  const root = await workspace.path();
  work((file) => join(root, file));
  const diff = await workspace.diff();
  return async (check, { sandbox, ...request } = {}) =>
    (await checked(check, { diff, sandbox }, { workspace, ...request })).reason;
}
