import { type Child, h } from '../dom.ts';
import type { PageEntry } from '../html.ts';
import { renderChecks, renderPart } from './parts.ts';

export function renderJudgement({ grade }: PageEntry): Child {
  if (!grade?.judgement) return undefined;
  const { score, model, items, cut } = grade.judgement;
  return renderPart(`Judge: score ${score.toFixed(2)}${model ? `, by ${model}` : ''}`, [
    renderChecks(items),
    cut && h('p', 'facts', `It was cut for the judge: ${cut}.`),
  ]);
}
