import { type LabelReply, labelSample } from '../flows/calibration/label.ts';
import { parseLabel } from '../flows/calibration/sheet.ts';
import { renderItem } from '../flows/calibration/terminal.ts';
import { buildLabellingGuide } from '../grading/judge/prompt.ts';
import type { Cli } from './console.ts';

const moves = ['skip', 'back', 'quit'] as const;

const parseReply = (typed: string): LabelReply | undefined =>
  parseLabel(typed) ?? moves.find((move) => move === typed || move[0] === typed);

/** Shows each item and reads one line for it. The end of input, or Ctrl-C, quits. */
export async function labelInTerminal(cli: Cli, options: { by: string; again?: boolean }) {
  const session = cli.session();
  // The bundler would move a plain import to the top of the program, where every command pays for it.
  const { createInterface } = await import('node:readline');
  const input = createInterface({ input: cli.stdin, signal: session.signal });
  const lines = input[Symbol.asyncIterator]();
  try {
    return await labelSample(session, options, async ({ item, testCase }, position, total) => {
      const heading = `── ${position} of ${total}: ${item.case} (${testCase.category}), ${item.id}`;
      cli.print(`\n${renderItem(heading, item.material, buildLabellingGuide(testCase), cli.terminal)}\n`);
      for (;;) {
        cli.print('[p]ass, [f]ail, [s]kip, [b]ack or [q]uit, then Enter:');
        const { done, value } = await lines.next();
        const reply = done ? 'quit' : parseReply(value.trim().toLowerCase());
        if (reply) return reply;
      }
    });
  } finally {
    input.close();
  }
}
