import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const folders = process.env.PATH?.split(delimiter) ?? [];
const candidates = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
  folders.map((folder) => join(folder, name)),
);

/** The browser that tests the page and takes the docs' pictures: `CHROMIUM`, or the first on the PATH. */
export const chromiumPath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
