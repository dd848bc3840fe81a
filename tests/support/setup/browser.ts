import { chromium } from 'playwright-core';
import { chromiumPath } from '../../../scripts/chromium.ts';

/** Starts the one browser that all test files share. */
export async function setup(project) {
  const server = await chromium.launchServer({ executablePath: chromiumPath, host: '127.0.0.1' });
  project.provide('browser', server.wsEndpoint());
  return () => server.close();
}
