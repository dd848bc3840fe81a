import type { Document } from '../../../../documents/document.ts';

/** A cell that starts with one of these is an assertion of that type. Any other is the text that the answer must equal. */
const types = `agent-rubric answer-relevance bleu classifier i?contains(-all|-any)? contains-(html|json|sql|xml)
  context-(faithfulness|recall|relevance) conversation-relevance cost equals factuality finish-reason g-eval gleu guardrails
  is-(html|json|refusal|sql|xml|valid-[a-z-]+) javascript latency levenshtein llm-rubric meteor model-graded-(closedqa|factuality)
  moderation perplexity(-score)? pi python regex rouge-[lns] ruby search-rubric similar(:cosine|:dot|:euclidean)? skill-used
  starts-with tool-call-f1 trace-[a-z-]+ trajectory:[a-z-]+ webhook word-count fn eval grade`.split(/\s+/);

const typedCell = new RegExp(
  `^(?<type>(not-)?(${types.join('|')}))(\\((?<threshold>[\\d.]+)\\))?(:(?<value>.*))?$`,
  's',
);

const aliases: Record<string, string> = { fn: 'javascript', eval: 'javascript', grade: 'llm-rubric' };

function parseAssertion(cell: string) {
  const { type, threshold, value } = typedCell.exec(cell)?.groups ?? {};
  if (!type || (type in aliases && value === undefined)) return { type: 'equals', value: cell };
  return { type: aliases[type] ?? type, value: value?.trim(), threshold: threshold && Number(threshold) };
}

/** Returns the test that a row of a table stands for. Columns are variables, unless they start with two underscores. */
export function convertRow(row: Document): Document {
  const cells = Object.entries(row.value as Record<string, string>);
  const special = cells.filter(([name, cell]) => name.startsWith('__') && cell.trim());
  const listCells = (pattern: RegExp) =>
    special.flatMap(([name, cell]) => (pattern.test(name) ? [[name.replace(pattern, ''), cell] as const] : []));
  const own = Object.fromEntries(listCells(/^__(?!expected|metadata:|config:__expected\d*:threshold$)/));
  const { prefix, suffix, threshold, metric, ...others } = own;
  const assert = listCells(/^__expected/).map(([, cell], index) => {
    const [set] = listCells(new RegExp(`^__config:__expected${index === 0 ? '1?' : index + 1}:threshold$`));
    return { ...parseAssertion(cell.trim()), ...(set && { threshold: Number(set[1]) }), metric };
  });
  const metadata = listCells(/^__metadata:/).map(([name, cell]) =>
    name.endsWith('[]')
      ? [name.slice(0, -2), cell.split(/(?<!\\),/).map((item) => item.trim().replaceAll('\\,', ','))]
      : [name, cell],
  );
  const value = {
    ...others,
    vars: Object.fromEntries(cells.filter(([name]) => !name.startsWith('__'))),
    assert,
    threshold: threshold && Number(threshold),
    metadata: Object.fromEntries(metadata),
    options: { prefix, suffix },
  };
  return { ...row, value: JSON.parse(JSON.stringify(value)) };
}
