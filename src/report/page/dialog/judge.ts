import type { JudgeMaterial } from '../../../core/calibration.ts';
import { buildMaterial } from '../../../grading/judge/material.ts';
import { type Child, disclosure, fill, h } from '../dom.ts';
import type { PageEntry } from '../html.ts';
import { renderChecks, renderPart } from './parts.ts';

const scopes = {
  answer: 'but no tool calls',
  actions: 'and also the diff and the tool calls, without their results',
  trace: 'and also the diff, every message, and the tool calls with their results',
};

const renderMaterial = (material: JudgeMaterial): Child =>
  Object.entries(material).map(([name, text]) => [h('p', 'facts', name.replace('_', ' ')), h('pre', '', text)]);

/** Shows the judge's answers and what it read. That text is built by the same function as the judge's own. */
export function renderJudgement({ prompt, transcript, grade, material }: PageEntry): Child {
  if (!grade?.judgement) return undefined;
  const { score, model, items, reads, cut } = grade.judgement;
  const exchange = transcript?.turns ? 'the conversation' : 'the prompt and the answer';
  const content = h('div');
  const seen = reads && transcript && disclosure('What the judge saw', content);
  // It repeats the transcript, so it is drawn only on request, and a search does not lead into it.
  seen?.addEventListener('toggle', () => {
    if (reads && transcript)
      fill(content, renderMaterial(material ?? buildMaterial(prompt, transcript, reads).material));
  });
  return renderPart(`Judge: score ${score.toFixed(2)}${model ? `, by ${model}` : ''}`, [
    renderChecks(items),
    h(
      'p',
      'facts',
      reads ? `The judge read ${exchange}, ${scopes[reads]}.` : 'This journal does not record what the judge read.',
    ),
    cut && h('p', 'facts', `It was cut for the judge: ${cut}.`),
    seen,
  ]);
}
