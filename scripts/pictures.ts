// Takes the pictures in docs/images from real checks of this repository's suite and of an example.
// Run `npm run bundle` first. It needs pngquant, and Chromium needs an emoji font such as fonts-noto-color-emoji.

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { chromium, type Page } from 'playwright-core';
import { renderComment } from '../src/report/markdown/comment.ts';
import { findLatestReport, readReport } from '../src/store/report.ts';
import { chromiumPath } from './chromium.ts';

const folder = mkdtempSync(join(tmpdir(), 'passbar-pictures-'));
const env = { PATH: process.env.PATH, HOME: folder };

function passbar(cwd: string, expected: number, ...args: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, [resolve('dist/cli.js'), ...args], { cwd, env });
  if (status !== expected) throw new Error(`passbar ${args.join(' ')} exited ${status}:\n${stderr}`);
}

/** Checks a pull request that drops a rule from a prompt. It returns the project, in which `view.html` is the page. */
function checkPullRequest(source: string, into: string, prompt: string, rule: RegExp): string {
  const root = mkdtempSync(join(folder, 'project-'));
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root, env });
  cpSync(source, join(root, into), { recursive: true });
  git('init', '-b', 'main');
  git('add', '.');
  git('-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.com', 'commit', '-m', 'Add the suite');
  writeFileSync(join(root, prompt), readFileSync(join(root, prompt), 'utf8').replace(rule, ''));
  passbar(root, 1, 'check', '--scripted', '--base', 'main');
  passbar(root, 0, 'view', '--out', 'view.html');
  return root;
}

const pngquant = process.env.PNGQUANT ?? 'pngquant';

/** Saves a picture with a palette of 256 colours, which makes it about a third of the size. */
const save = (name: string, input: Buffer) =>
  writeFileSync(`docs/images/${name}.png`, execFileSync(pngquant, ['--nofs', '--speed', '1', '-'], { input }));

async function shootComment(page: Page, root: string): Promise<void> {
  const markdown = renderComment(await readReport(findLatestReport(root)), { limit: 65_000 });
  const html = micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  await page.setContent(
    `<!doctype html><article><header><b>github-actions</b> commented</header><main>${html}</main></article>`,
  );
  await page.addStyleTag({ path: 'scripts/comment.css' });
  save('comment', await page.locator('article').screenshot());
}

async function shootView(page: Page, root: string, address: string, name: string, height: number): Promise<void> {
  await page.setViewportSize({ width: 1040, height });
  await page.goto(`${pathToFileURL(join(root, 'view.html'))}#${address}`);
  save(name, await page.screenshot());
}

const browser = await chromium.launch({ executablePath: chromiumPath, args: ['--disable-lcd-text'] });
try {
  const review = checkPullRequest('evals', 'evals', 'evals/harness/reviewer/system.md', /^.*gets its tests green.*\n/m);
  const support = checkPullRequest('examples/support-agent', '.', 'agent/system.md', /^.*has confirmed.*\n/m);
  const page = await browser.newPage({ viewport: { width: 1120, height: 1300 }, offline: true });
  await shootComment(page, review);
  await shootView(page, review, '', 'view', 1300);
  await page.emulateMedia({ colorScheme: 'dark' });
  await shootView(page, support, 'case=cancel-after-confirming', 'conversation', 900);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
