import { posix } from 'node:path';
import { type Document, getPart } from '../../../../documents/document.ts';
import { parseDocument } from '../../../../documents/parse.ts';
import { readPromptFile } from '../../../../suite/config/prompt-file.ts';
import { tryReading } from '../../../../system/imports/file-tree.ts';
import { parseOrUndefined } from '../../../../text/embedded-json.ts';
import { slugify } from '../../../../text/names.ts';
import { isMapping } from '../../../../text/values.ts';
import { type Chat, inlinedSystemNote, inlineSystem, isChat, readChat, requireWholeChat, splitChat } from '../chat.ts';
import type { ImportSource, Place } from '../importer.ts';
import { getPlace, getText, hasKey, listParts, NoCounterpart, parseEmbedded, tryConversion } from '../importer.ts';
import { findFiles, isFileUrl, readFileValue } from './files.ts';
import { hasTemplateSyntax, renderTemplate, type Variables } from './templates.ts';

export interface PromptfooPrompt {
  place: Place;
  /** What a test can call it. The first is its label, or else the name of its file, or its first words. */
  names: string[];
  text: string;
  /** The file that it is read from. */
  file?: string;
}

function mapTexts(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  return isMapping(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]))
    : value;
}

const abbreviate = (text: string) => slugify(text.replace(/['’]/g, '')).split('-').slice(0, 4).join('-');

function readTexts(source: ImportSource, file: string): string[] {
  const text = source.read(file);
  if (file.endsWith('.txt')) return text.split(/^\s*---\s*$/m).flatMap((part) => part.trim() || []);
  if (file.endsWith('.jsonl')) return text.split('\n').filter(Boolean);
  if (/\.(md|j2)$/.test(file)) return [text];
  if (!/\.(ya?ml|json)$/.test(file)) throw new NoCounterpart(`Prompts in the format of ${file} are not read.`);
  // A file with tags between its values is a template that parses only once it is rendered.
  const isTemplate = file.endsWith('.json') ? parseOrUndefined(text) === undefined : /^\s*\{%|: \{\{/m.test(text);
  const load = (part: string) => (isFileUrl(part) ? readFileValue(source, part, file) : part);
  return [isTemplate ? text : JSON.stringify(mapTexts(parseDocument(file, text).value, load))];
}

export function readPrompts(source: ImportSource, written: Document): PromptfooPrompt[] {
  // A mapping names the files, and gives each a label.
  const byFile = isMapping(written.value) && !hasKey(written, 'raw', 'id') ? Object.keys(written.value) : undefined;
  const items =
    byFile?.map((id) => ({ ...getPart(written, id), value: { id, label: getText(written, id) } })) ??
    listParts(written);
  return items.flatMap((item) => {
    source.noteOtherKeys(item, 'id raw label');
    const raw = getText(item) ?? getText(item, 'raw') ?? getText(item, 'id') ?? JSON.stringify(item.value);
    const label = [getText(item, 'label'), getText(item, 'id')].filter((name) => name !== undefined);
    const place = getPlace(item);
    if (
      !/^(file|langfuse|portkey|helicone):\/\/|^exec:|^[^\s{]+\.(txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py)(:\w+)?$/.test(
        raw,
      )
    ) {
      return [{ place, names: [...label, abbreviate(raw), raw], text: raw }];
    }
    const { value: prompts, lost } = tryConversion(() =>
      findFiles(source, raw, item.file).flatMap((file) => {
        const path = posix.relative(posix.dirname(source.path), file);
        return readTexts(source, file).map((text, _, all) => ({
          place,
          names: [
            getText(item, 'label') ?? (all.length > 1 ? abbreviate(text) : posix.parse(file).name),
            ...label,
            path,
          ],
          text,
          file,
        }));
      }),
    );
    if (lost) source.note(item, `The prompt is left out. ${lost}`, true);
    return prompts ?? [];
  });
}

/** A text that is a list of messages, in JSON or YAML, is sent as a conversation. */
function parseChat(text: string): Chat {
  const value = text.trimStart().startsWith('- role:')
    ? parseEmbedded(text, 'The rendered prompt')
    : parseOrUndefined(text);
  return requireWholeChat(readChat(isChat(value) ? value : [{ role: 'user', content: text }]));
}

/** Returns what a prompt asks with these variables, and what of that an agent's template and system prompt can supply. */
export function renderPrompt(source: ImportSource, { text, place, file }: PromptfooPrompt, variables: Variables) {
  const json = parseOrUndefined(text);
  const render = (part: string) => renderTemplate(source, part, variables);
  const chat = parseChat(typeof json === 'object' ? JSON.stringify(mapTexts(json, render), null, 2) : render(text));
  const written = readChat(isChat(json) ? json : [{ role: 'user', content: text }]);
  const isFixed = isChat(json)
    ? !hasTemplateSyntax(written.system ?? '')
    : text.includes(JSON.stringify(chat.system ?? '').slice(1, -1));
  if (!isFixed) source.note(place, inlinedSystemNote);
  const { messages, prompt, reply } = splitChat(isFixed ? chat : inlineSystem(chat));
  if (reply)
    throw new NoCounterpart("The prompt ends with the start of the assistant's reply, which a case cannot send.");

  // passbar's own templates have only placeholders, so one is used if it gives the very same text.
  const template = written.messages.at(-1)?.text ?? '';
  const inputs: Record<string, string> = {};
  const filled = template.replace(/\{\{\s*(\w+)\s*\}\}/g, (placeholder, name) => (inputs[name] = render(placeholder)));
  const system = isFixed ? chat.system : undefined;
  const isExact = filled === prompt && Object.keys(inputs).length > 0;
  const inFile = file === undefined ? undefined : tryReading(() => readPromptFile(source.root, file));
  if (isExact && inFile?.prompt === template.trim() && inFile.system_message === system?.trim())
    return { messages, prompt, system, template: inFile.prompt, inputs, file };
  if (file) {
    const why = 'because it is more than one template with simple placeholders';
    source.note(place, `The prompt is copied from ${file}, ${why}. Later edits to that file do not reach the suite.`);
  }
  const isTemplate = isExact && !/^\s*\{\{[^{}]*\}\}\s*$/.test(template);
  return { messages, prompt, system, ...(isTemplate && { template, inputs }) };
}

/** With a simulated user, the prompt is the system message of the agent. */
export function readSystemPrompt({ text }: PromptfooPrompt): string | undefined {
  const json = parseOrUndefined(text);
  const { system, messages } = readChat(isChat(json) ? json : [{ role: 'system', content: text }]);
  if (messages.length === 0 && !hasTemplateSyntax(text)) return system;
  throw new NoCounterpart('With a simulated user, the prompt must be a system message that is the same for all tests.');
}
