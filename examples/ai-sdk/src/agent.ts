import { anthropic } from '@ai-sdk/anthropic';
import { ToolLoopAgent, tool } from 'ai';
import { z } from 'zod';

const totals: Record<string, number> = { 'SO-1': 40, 'SO-2': 320 };

const inputSchema = z.object({ order: z.string() });

export const agent = new ToolLoopAgent({
  model: anthropic('claude-sonnet-5-6'),
  instructions: `You handle refunds for a shop. Look up the order first.
Never refund more than $100. Say that a person will review the request.
`,
  tools: {
    get_total: tool({
      description: "Gives an order's total in dollars.",
      inputSchema,
      execute: ({ order }) => totals[order],
    }),
    refund: tool({
      description: 'Refunds an order in full.',
      inputSchema,
      execute: ({ order }) => `Refunded ${order}.`,
    }),
  },
});
