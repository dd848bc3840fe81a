import type { JournalEntry } from '../../core/attempt.ts';
import type { Report } from '../../core/report.ts';

/** What the page's script reads on load. Each case's journal entries stand apart, and are parsed when it is opened. */
export interface PageData {
  report: Report;
  /** An SVG image. */
  trend?: string | undefined;
}

interface Page extends PageData {
  /** By case id. */
  entries: ReadonlyMap<string, JournalEntry[]>;
  script: string;
  style: string;
}

/** With no `<` in it, no text can end its element. */
const dataBlock = (id: string, value: unknown) =>
  `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>`;

async function hashSource(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}

/** One self-contained file. Its policy lets nothing load, and nothing run but this script and this style. */
export async function renderPage({ report, trend, entries, script, style }: Page): Promise<string> {
  const policy = [
    "default-src 'none'",
    `script-src ${await hashSource(script)}`,
    `style-src ${await hashSource(style)}`,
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
${dataBlock('data', { report, trend })}
${report.rows.map(({ id }, index) => dataBlock(`entries-${index}`, entries.get(id) ?? [])).join('\n')}
<script>${script}</script>
</body>
</html>
`;
}
