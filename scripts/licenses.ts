import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The name, version and licence of each package that the bundled files come from. */
export function licensesOf(bundledFiles: string[]): string {
  const folders = new Set(
    bundledFiles.flatMap((file) => /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const packagesByText = new Map<string, Set<string>>();
  for (const folder of [...folders].sort()) {
    const read = (file: string) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim();
    const { name, version, license } = JSON.parse(read('package.json'));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const text = files.sort().map(read).join('\n\n');
    packagesByText.set(text, (packagesByText.get(text) ?? new Set()).add(`${name} ${version} (${license})`));
  }
  const notices = [...packagesByText].map(([text, packages]) => `${[...packages].join('\n')}\n\n${text}\n`);
  return notices.join(`\n${'-'.repeat(80)}\n\n`);
}
