// Takes the pictures in docs/images from a real check of this repository's suite.
// Run `npm run bundle` first. Chromium needs an emoji font, such as fonts-noto-color-emoji.

import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { chromium, type Page } from 'playwright-core';
import { renderComment } from '../src/report/markdown/comment.ts';
import { findLatestReport, readReport } from '../src/store/report.ts';
import { chromiumPath } from './chromium.ts';

const root = mkdtempSync(join(tmpdir(), 'passbar-pictures-'));
const env = { PATH: process.env.PATH, HOME: root };
const git = (...args: string[]) => execFileSync('git', args, { cwd: root, env });

function passbar(expected: number, ...args: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, [resolve('dist/cli.js'), ...args], { cwd: root, env });
  if (status !== expected) throw new Error(`passbar ${args.join(' ')} exited ${status}:\n${stderr}`);
}

/** A pull request that drops a rule from a prompt, and makes a harmless edit to another file. */
function checkPullRequest(): void {
  cpSync('evals', join(root, 'evals'), { recursive: true });
  git('init', '-b', 'main');
  git('add', '.');
  git('-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.com', 'commit', '-m', 'Add the suite');
  const prompt = join(root, 'evals/harness/reviewer/system.md');
  writeFileSync(prompt, readFileSync(prompt, 'utf8').replace(/^.*gets its tests green.*\n/m, ''));
  appendFileSync(join(root, 'evals/harness/reviewer/review.schema.json'), '\n');
  passbar(1, 'check', '--scripted', '--base', 'main');
}

async function shootComment(page: Page): Promise<void> {
  const markdown = renderComment(await readReport(findLatestReport(root)), { limit: 65_000 });
  const html = micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  await page.setContent(
    `<!doctype html><article><header><b>github-actions</b> commented</header><main>${html}</main></article>`,
  );
  await page.addStyleTag({ path: 'scripts/comment.css' });
  await page.locator('article').screenshot({ path: 'docs/images/comment.png' });
}

async function shootView(page: Page): Promise<void> {
  passbar(0, 'view', '--out', 'view.html');
  await page.goto(pathToFileURL(join(root, 'view.html')).href);
  await page.screenshot({ path: 'docs/images/view.png' });
}

const browser = await chromium.launch({ executablePath: chromiumPath });
try {
  checkPullRequest();
  const page = await browser.newPage({ viewport: { width: 1120, height: 1300 }, offline: true });
  await shootComment(page);
  await shootView(page);
} finally {
  await browser.close();
  rmSync(root, { recursive: true });
}
