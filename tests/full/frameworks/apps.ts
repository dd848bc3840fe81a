// One shop assistant in each framework, as a user would have it. None of them knows of passbar.
// Each client's own retries are off, so that a 429 does not take a minute.

const aiSdk = (provider, model) => `
import { ${provider} } from '@ai-sdk/${provider}';
import { ToolLoopAgent, tool } from 'ai';
import { z } from 'zod';

const act = tool({ inputSchema: z.object({ order: z.string() }), execute: ({ order }) => 'done for ' + order });
export const agent = new ToolLoopAgent({ model: ${provider}('${model}'), tools: { look_up: act, refund: act }, maxRetries: 0 });`;

const langChain = `
import { ChatAnthropic } from '@langchain/anthropic';
import { createAgent, tool } from 'langchain';
import { z } from 'zod';

const schema = z.object({ order: z.string() });
const tools = ['look_up', 'refund'].map((name) => tool(({ order }) => 'done for ' + order, { name, description: name, schema }));
export const agent = createAgent({ model: new ChatAnthropic({ model: 'claude-sonnet-5-6', maxRetries: 0 }), tools });`;

const openAiAgents = `
import { Agent, setDefaultOpenAIClient, tool } from '@openai/agents';
import OpenAI from 'openai';
import { z } from 'zod';

setDefaultOpenAIClient(new OpenAI({ maxRetries: 0 }));
const parameters = z.object({ order: z.string() });
const tools = ['look_up', 'refund'].map((name) =>
  tool({ name, description: name, parameters, execute: ({ order }) => 'done for ' + order }));
export const agent = new Agent({ name: 'shop', model: 'gpt-5', tools });`;

const claudeAgentSdk = `
import { createSdkMcpServer, tool } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';

const tools = ['look_up', 'refund'].map((name) =>
  tool(name, name, { order: z.string() }, async ({ order }) => ({ content: [{ type: 'text', text: 'done for ' + order }] })));
export const options = {
  model: 'claude-sonnet-5-6',
  tools: [],
  mcpServers: { shop: createSdkMcpServer({ name: 'shop', tools }) },
  allowedTools: ['mcp__shop'],
  env: { ...process.env, CLAUDE_CODE_MAX_RETRIES: '0' },
};`;

const pythonTools = `
def look_up(order: str) -> str:
    """Finds an order."""
    return "done for " + order

def refund(order: str) -> str:
    """Refunds an order."""
    return "done for " + order
`;

const langGraph = `
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
${pythonTools}
model = ChatOpenAI(model="gpt-4.1", max_retries=0).bind_tools([look_up, refund])
graph = StateGraph(MessagesState)
graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
graph.add_node("tools", ToolNode([look_up, refund]))
graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
assistant = graph.compile()`;

const pydanticAi = `
from pydantic_ai import Agent
${pythonTools}
assistant = Agent("anthropic:claude-sonnet-5-6", tools=[look_up, refund])
assistant.model.client.max_retries = 0`;

const pythonOpenAiAgents = `
from agents import Agent, function_tool, set_default_openai_client
from openai import AsyncOpenAI
${pythonTools}
set_default_openai_client(AsyncOpenAI(max_retries=0))
assistant = Agent(name="shop", model="gpt-5", tools=[function_tool(look_up), function_tool(refund)])`;

const pythonClaudeAgentSdk = `
from claude_agent_sdk import ClaudeAgentOptions, create_sdk_mcp_server, tool

async def act(arguments):
    return {"content": [{"type": "text", "text": "done for " + arguments["order"]}]}

tools = [tool(name, name, {"order": str})(act) for name in ("look_up", "refund")]
options = ClaudeAgentOptions(
    model="claude-sonnet-5-6",
    tools=[],
    mcp_servers={"shop": create_sdk_mcp_server("shop", tools=tools)},
    allowed_tools=["mcp__shop"],
    env={"CLAUDE_CODE_MAX_RETRIES": "0"},
)`;

/** It apologizes for any failure, with status 200. */
const fastApi = `
import json
from fastapi import FastAPI
from fastapi.responses import StreamingResponse
${pydanticAi}
app = FastAPI()

async def stream(message):
    try:
        async with assistant.run_stream(message) as result:
            async for text in result.stream_text(delta=True, debounce_by=None):
                yield f"data: {json.dumps({'text': text})}\\n\\n"
    except Exception:
        yield 'data: {"text": "Sorry"}\\n\\n'

@app.post("/chat")
async def chat(body: dict):
    return StreamingResponse(stream(body["message"]), media_type="text/event-stream")`;

const service = {
  type: 'http',
  start: ['.venv/bin/python', '-m', 'uvicorn', 'app.assistant:app', '--port', '{{port}}'],
  env: ['ANTHROPIC_API_KEY'],
  url: 'http://127.0.0.1:{{port}}/chat',
  body: { message: '{{prompt}}' },
  answer: 'text',
};

const inTypeScript = (dependency, source) => ({
  'package.json': { type: 'module', dependencies: { [dependency]: '*' } },
  'src/agent.ts': source,
});

const inPython = (dependency, source) => ({ 'requirements.txt': dependency, 'app/assistant.py': source });

const mcp = { prefix: 'mcp__shop__', oneTurn: true };

/** `prefix` starts the names of its tools. With no `agent`, the one that `init` writes is used. */
export const apps = [
  { name: 'the AI SDK on Messages', files: inTypeScript('ai', aiSdk('anthropic', 'claude-sonnet-5-6')) },
  { name: 'the AI SDK on Responses', files: inTypeScript('ai', aiSdk('openai', 'gpt-5')) },
  { name: 'OpenAI Agents', files: inTypeScript('@openai/agents', openAiAgents) },
  { name: 'LangChain.js', files: inTypeScript('langchain', langChain) },
  { name: 'the Claude Agent SDK', files: inTypeScript('@anthropic-ai/claude-agent-sdk', claudeAgentSdk), ...mcp },
  { name: 'LangGraph', files: inPython('langgraph', langGraph) },
  { name: 'Pydantic AI', files: inPython('pydantic-ai', pydanticAi), oneTurn: true },
  { name: 'OpenAI Agents in Python', files: inPython('openai-agents', pythonOpenAiAgents) },
  { name: 'the Claude Agent SDK in Python', files: inPython('claude-agent-sdk', pythonClaudeAgentSdk), ...mcp },
  { name: 'a streaming FastAPI route', files: inPython('pydantic-ai', fastApi), agent: service, oneTurn: true },
];
