export type Language = 'javascript' | 'python';

/** The lines that join a framework's agent to passbar. A test keeps docs/guides/frameworks.md equal to them. */
export interface Framework {
  /** The agent's name in the config. */
  id: string;
  title: string;
  language: Language;
  /** Matches the whole name of a dependency. */
  packages: RegExp;
  /** The last one stands for the user's own code. */
  imports: string[];
  body: string;
}

const ownAgent = "import { agent } from '../src/agent.ts';";
const ownAssistant = 'from app.assistant import assistant';
const pythonHistory = '    earlier = [{"role": each["role"], "content": each["text"]} for each in messages]';

/** For code that calls a model in any other way. */
export const plainFunctions: Record<Language, Framework> = {
  javascript: {
    id: 'app',
    title: 'a model client',
    language: 'javascript',
    packages:
      /^(openai|@anthropic-ai\/(\w+-)?sdk|@google\/(genai|generative-ai)|@aws-sdk\/client-bedrock-runtime|@mistralai\/mistralai|groq-sdk|@mastra\/core|llamaindex|genkit|ollama)$/,
    imports: ["import { answer } from '../src/agent.ts';"],
    body: 'export default ({ prompt }) => answer(prompt);',
  },
  python: {
    id: 'python-app',
    title: 'a model client',
    language: 'python',
    packages:
      /^(openai|anthropic|google-(genai|generativeai|adk)|mistralai|groq|litellm|crewai|llama-index(-core)?|dspy|agno|smolagents|strands-agents|autogen-agentchat|haystack-ai|ollama)$/,
    imports: ['from app.assistant import answer'],
    body: 'def agent(prompt):\n    return answer(prompt)',
  },
};

/** The first one that a project has wins. An app on another framework often has the AI SDK too, for its chat page. */
export const frameworks: Framework[] = [
  {
    id: 'openai-agents',
    title: 'OpenAI Agents',
    language: 'javascript',
    packages: /^@openai\/agents(-core)?$/,
    imports: ["import { assistant, run, user } from '@openai/agents';", ownAgent],
    body: `const toItem = ({ role, text }) => (role === 'user' ? user(text) : assistant(text));

export default async ({ prompt, messages, signal }) =>
  (await run(agent, [...messages.map(toItem), user(prompt)], { signal })).finalOutput;`,
  },
  {
    id: 'claude-agent-sdk',
    title: 'the Claude Agent SDK',
    language: 'javascript',
    packages: /^@anthropic-ai\/claude-agent-sdk$/,
    imports: ["import { query } from '@anthropic-ai/claude-agent-sdk';", "import { options } from '../src/agent.ts';"],
    body: `export default async ({ prompt }) => {
  for await (const message of query({ prompt, options })) if (message.type === 'result') return message.result;
};`,
  },
  {
    id: 'langchain',
    title: 'LangChain or LangGraph',
    language: 'javascript',
    packages: /^(langchain|@langchain\/(langgraph|anthropic|openai)|deepagents)$/,
    imports: [ownAgent],
    body: `export default async ({ prompt, messages, signal }) => {
  const earlier = messages.map(({ role, text }) => ({ role, content: text }));
  return (await agent.invoke({ messages: [...earlier, prompt] }, { signal })).messages.at(-1).text;
};`,
  },
  {
    id: 'ai-sdk',
    title: 'the AI SDK',
    language: 'javascript',
    packages: /^ai$/,
    imports: [ownAgent],
    body: `export default async ({ prompt, messages, signal }) => {
  const chat = [...messages, { role: 'user', text: prompt }].map(({ role, text }) => ({ role, content: text }));
  return (await agent.generate({ messages: chat, abortSignal: signal })).text;
};`,
  },
  plainFunctions.javascript,
  {
    id: 'pydantic-ai',
    title: 'Pydantic AI',
    language: 'python',
    packages: /^pydantic-ai(-slim)?$/,
    imports: [ownAssistant],
    body: 'async def agent(prompt):\n    return (await assistant.run(prompt)).output',
  },
  {
    id: 'python-openai-agents',
    title: 'OpenAI Agents',
    language: 'python',
    packages: /^openai-agents$/,
    imports: ['from agents import Runner', ownAssistant],
    body: `async def agent(prompt, messages):
${pythonHistory}
    return (await Runner.run(assistant, [*earlier, {"role": "user", "content": prompt}])).final_output`,
  },
  {
    id: 'python-claude-agent-sdk',
    title: 'the Claude Agent SDK',
    language: 'python',
    packages: /^claude-agent-sdk$/,
    imports: ['from claude_agent_sdk import ResultMessage, query', 'from app.assistant import options'],
    body: `async def agent(prompt):
    events = [each async for each in query(prompt=prompt, options=options)]
    return next(each.result for each in events if isinstance(each, ResultMessage))`,
  },
  {
    id: 'langgraph',
    title: 'LangChain or LangGraph',
    language: 'python',
    packages: /^(langgraph|langchain(-(core|anthropic|openai))?|deepagents)$/,
    imports: [ownAssistant],
    body: `async def agent(prompt, messages):
${pythonHistory}
    return (await assistant.ainvoke({"messages": [*earlier, prompt]}))["messages"][-1].text`,
  },
  plainFunctions.python,
];

const syntax = {
  javascript: {
    // Only a TypeScript module can import both languages. The project's own build may check its types.
    file: 'agent.ts',
    header: '// @ts-nocheck\n',
    comment: '//',
    fail: 'throw new Error',
    end: ';\n\n',
  },
  python: {
    // A file named agent.py would hide the project's own `agent` from an import.
    file: 'passbar_agent.py',
    header: '',
    comment: '#',
    fail: 'raise RuntimeError',
    end: '\n\n\n',
  },
};

const notConnected =
  'Your agent is not connected yet. In this file, uncomment the imports, point the last one at your own code, and delete this line.';

export const getModuleName = ({ language }: Framework): string => syntax[language].file;

/** The module cannot be loaded until the user edits it, so no baseline and no green check can come of it. */
export function renderUnconnected({ language, imports, body }: Framework): string {
  const { header, comment, fail, end } = syntax[language];
  return `${header}${imports.map((line) => `${comment} ${line}\n`).join('')}${fail}("${notConnected}")${end}${body}\n`;
}
