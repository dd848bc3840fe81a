import { readFile } from 'node:fs/promises';
import type { Agent, Attachment, AttemptContext, ChatMessage, Conversation } from '../../core/agent.ts';
import { type Case, type CaseAttachment, type CaseTurn, isConversation } from '../../core/case.ts';
import { AttemptError } from '../../core/errors.ts';
import { answerOnly, type Transcript, type TurnPrompt } from '../../core/transcript.ts';
import { type Exchange, joinTurns } from '../../core/turns.ts';
import { buildPrompt } from '../../suite/cases/prompt.ts';
import type { PauseTimer } from '../stop.ts';
import type { SimulatedUser } from './simulated-user.ts';

type NextTurn = Pick<CaseTurn, 'prompt' | 'attachments'> & Pick<TurnPrompt, 'simulated'>;

const readAttachment = async ({ name, media_type, path }: CaseAttachment): Promise<Attachment> => ({
  name,
  mediaType: media_type,
  data: await readFile(path, 'base64'),
});

/** Returns what the agent said beside its tool calls in this turn, and then its answer, which stands for its last message. */
function joinSaid({ messages, answer }: Transcript): string {
  const earlier = messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1, -1);
  const said = earlier.filter(({ role, text }) => role === 'assistant' && !answer.includes(text));
  return [...said.map(({ text }) => text), answer].filter(Boolean).join('\n\n');
}

/** Sends a case's turns to an agent. It keeps what has happened so far, so that an error loses nothing. */
export class Dialogue {
  readonly #testCase: Case;
  readonly #user: SimulatedUser | undefined;
  readonly #exchanges: Exchange[] = [];
  /** Only the turns count. The first attempts of a run wait for the agent to start, and would otherwise look slow. */
  agentMs = 0;
  finishedTurns = 0;

  constructor(testCase: Case, user: SimulatedUser | undefined) {
    this.#testCase = testCase;
    this.#user = user;
  }

  get transcript(): Transcript | undefined {
    const [first] = this.#exchanges;
    return first && isConversation(this.#testCase)
      ? joinTurns(this.#testCase.messages ?? [], this.#exchanges)
      : first?.reply;
  }

  /** The conversation ends with the last turn, or with the first one that is cut short. */
  async run(agent: Agent, attempt: AttemptContext, prompt: string, pauseTimer: PauseTimer): Promise<Transcript> {
    const { messages, attachments, turns, user } = this.#testCase;
    const multiTurn = Boolean(turns || user);
    const conversation = await agent.start({ messages, multiTurn, ...attempt });
    try {
      let turn: NextTurn | undefined = { prompt, attachments };
      while (turn) {
        const { cut_short } = await this.#send(conversation, turn);
        this.finishedTurns += 1;
        turn = cut_short || !multiTurn ? undefined : await pauseTimer(() => this.#chooseNextTurn(prompt));
      }
      return this.transcript as Transcript;
    } finally {
      await conversation.close();
    }
  }

  async #send(conversation: Conversation, { prompt, attachments, simulated }: NextTurn): Promise<Transcript> {
    const files = attachments && (await Promise.all(attachments.map(readAttachment)));
    const stored = attachments?.map(({ path: _path, ...info }) => info);
    const started = performance.now();
    const keep = (reply: Transcript) => {
      const duration_ms = Math.round(performance.now() - started);
      this.#exchanges.push({ sent: { prompt, attachments: stored, simulated, duration_ms }, reply });
      return reply;
    };
    try {
      return keep(await conversation.send({ prompt, attachments: files }));
    } catch (error) {
      const partial = error instanceof AttemptError ? error.transcript : undefined;
      if (partial || isConversation(this.#testCase)) keep(partial ?? answerOnly(''));
      throw error;
    } finally {
      this.agentMs += performance.now() - started;
    }
  }

  /** The case's own `turns` come first, and then the simulated user takes over. */
  async #chooseNextTurn(firstPrompt: string): Promise<NextTurn | undefined> {
    const { turns, user } = this.#testCase;
    const sent = this.#exchanges.length;
    const written = turns?.[sent - 1];
    if (written || !user || sent >= user.maxTurns) return written;
    const prompt = await this.#user?.writeMessage(sent + 1, this.#listVisibleMessages(firstPrompt));
    return prompt ? { prompt, simulated: true } : undefined;
  }

  /** A customer sees neither the agent's tool calls nor the template that their first message was put into. */
  #listVisibleMessages(firstPrompt: string): ChatMessage[] {
    const typed = buildPrompt({ type: '' }, this.#testCase) || firstPrompt;
    const said = this.#exchanges.flatMap(({ sent, reply }, index): ChatMessage[] => {
      const files = sent.attachments?.map(({ name }) => `\n[attached: ${name}]`) ?? [];
      return [
        { role: 'user', text: (index === 0 ? typed : sent.prompt) + files.join('') },
        { role: 'assistant', text: joinSaid(reply) },
      ];
    });
    return [...(this.#testCase.messages ?? []), ...said];
  }
}
