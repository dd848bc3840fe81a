import type { Problem } from '../../core/errors.ts';
import { type Bars, parseShare, type Rules } from '../../core/policy.ts';
import { limitNames } from '../../core/spend.ts';
import { type Document, getPart, problemAt, showJson } from '../../documents/document.ts';
import { validProperties } from '../../documents/schema/validate.ts';
import { isMapping } from '../../text/values.ts';
import { barsSchema } from './schema.ts';

/** A share written 0.8, 80% or 33/36. A value of another type is left for the schema to report. */
export function readShare(document: Document, problems: Problem[]): number | undefined {
  const { value } = document;
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const typed = String(value).normalize('NFKC').trim();
  const share = parseShare(typed);
  if (share >= 0 && share <= 1) return share;
  const fix = !/[%/]/.test(typed) && share <= 100 ? `Did you mean ${typed}%?` : 'Write it as 0.8, 80% or 33/36.';
  problems.push(
    problemAt(document, `\`${document.name}\` is ${showJson(value)}, which is not a share from 0 to 100%.`, fix),
  );
  return undefined;
}

export function readBars(document: Document, problems: Problem[]): { bars: Bars; why: Record<string, string> } {
  if (document.value !== undefined) validProperties(barsSchema, document, problems);
  const read = (bar: Document) => readShare(isMapping(bar.value) ? getPart(bar, 'bar') : bar, problems);
  const categories = getPart(document, 'categories');
  const names = isMapping(categories.value) ? Object.keys(categories.value) : [];
  const [overall, fallback] = ['overall', 'default'].map((key) => read(getPart(document, key)));
  return {
    bars: {
      ...(overall !== undefined && { overall }),
      ...(fallback !== undefined && { default: fallback }),
      categories: Object.fromEntries(names.map((name) => [name, read(getPart(categories, name)) ?? 0])),
    },
    why: Object.fromEntries(
      names.flatMap((name) => {
        const why = getPart(categories, name, 'why').value;
        return typeof why === 'string' ? [[name, why]] : [];
      }),
    ),
  };
}

/** Limits are written as a ratio: 1.5x, or 1.5. A value of another type is left for the schema to report. */
export function readLimits(document: Document, problems: Problem[]): Rules['limits'] {
  const limits: Rules['limits'] = {};
  for (const name of limitNames) {
    const part = getPart(document, name);
    if (typeof part.value !== 'string' && typeof part.value !== 'number') continue;
    const ratio = Number(/^(\d*\.?\d+)\s*[x×]?$/i.exec(String(part.value).normalize('NFKC').trim())?.[1]);
    if (ratio > 1) limits[name] = ratio;
    else
      problems.push(
        problemAt(
          part,
          `\`${part.name}\` is ${showJson(part.value)}, which is not a ratio above 1.`,
          'Write it as in 1.5x.',
        ),
      );
  }
  return limits;
}
