import { stripVTControlCharacters } from 'node:util';
import type { JournalEntry } from '../../core/attempt.ts';
import type { JudgeMaterial } from '../../core/calibration.ts';
import type { Report } from '../../core/report.ts';
import type { Timeline } from '../drift/timeline.ts';

/** What the page's script reads on load. Transcripts and attachments stand apart, and are parsed when they are needed. */
export interface PageData {
  report: Report;
  timeline?: Timeline | undefined;
  /** Says why some transcripts are not in the page. */
  missing?: string | undefined;
}

export interface PageEntry extends JournalEntry {
  /** What the judge read. It is set only if the page could not work it out, because its texts may have been cut. */
  material?: JudgeMaterial;
}

interface Page extends PageData {
  /** By case id. */
  entries: ReadonlyMap<string, PageEntry[]>;
  /** The `data:` address of each attachment, by its digest. */
  attachments: ReadonlyMap<string, string>;
  script: string;
  style: string;
}

const withoutCodes = (_key: string, value: unknown) =>
  typeof value === 'string' ? stripVTControlCharacters(value) : value;

/** With no `<` in it, no text can end its element. */
const dataBlock = (id: string, value: unknown) =>
  `<script type="application/json" id="${id}">${JSON.stringify(value, withoutCodes).replaceAll('<', '\\u003c')}</script>`;

async function hashSource(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}

/** One self-contained file. Its policy allows no network, and no script or style but these. */
export async function renderPage({ entries, attachments, script, style, ...data }: Page): Promise<string> {
  const policy = [
    "default-src 'none'",
    `script-src ${await hashSource(script)}`,
    `style-src ${await hashSource(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>passbar</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. It uses no network.</noscript>
${dataBlock('data', data)}
${dataBlock('attachments', [...attachments])}
${data.report.rows.map(({ id }, index) => dataBlock(`entries-${index}`, entries.get(id) ?? [])).join('\n')}
<script>${script}</script>
</body>
</html>
`;
}
