import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The name, version and licence of each package that the bundled files come from. */
export function licensesOf(bundledFiles: string[]): string {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const read = (file: string) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim();
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.sort().map(read)].join('\n\n');
  });
  return `${[...new Set(notices)].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
