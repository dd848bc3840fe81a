// These are the user's programs that passbar starts. Each asks the test's server how to misbehave.

const relay = `
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json, text } from 'node:stream/consumers';

/** Returns the model's answer, as an agent of the user's would. */
export async function relay(role, system, messages) {
  const headers = { authorization: 'Bearer ' + process.env.SHOP_API_KEY };
  const response = await new Promise((resolve, reject) => {
    const body = { system: system && readFileSync(system, 'utf8'), messages };
    request(process.env.WORLD + '/' + role + '/relay', { method: 'POST', headers }, resolve).on('error', reject).end(JSON.stringify(body));
  }).catch(blameProvider);
  const status = response.statusCode;
  if (status !== 200) throw Object.assign(new Error(await text(response)), { status });
  const { reply, how, noise } = await json(response).catch(blameProvider);
  if (how) console.error(noise), console.log('\\0\\x1b[2J{"' + noise);
  if (how === 'throw') throw new Error(noise);
  if (how === 'exit') process.exit(0);
  if (how === 'hang') await new Promise(() => spawn('sleep', ['600']));
  if (how === 'block') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  return how === 'rubbish' ? null : reply;
}

const blameProvider = (error) => Promise.reject(Object.assign(error, { status: 502 }));`;

const toModule = (role, system) => `
import { relay } from './relay.mjs';
export default ({ messages, prompt }) => relay('${role}', '${system}', [...messages, prompt]);`;

const toService = (system) => `
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { relay } from './relay.mjs';
createServer((request, response) =>
  json(request)
    .then(({ messages }) => relay('agent', '${system}', messages))
    .then((reply) => response.end(JSON.stringify({ reply })))
    .catch(({ status, message }) => response.writeHead(!status ? 500 : [400, 429].includes(status) ? status : 502, { 'retry-after': '0' }).end(message)),
).listen(process.env.PORT, '127.0.0.1');`;

/** These two call the model themselves, through the gateway. Like an SDK, they try a request three times. */
const toObservedModule = (system) => `
import { readFileSync } from 'node:fs';
export default async ({ messages, prompt }) => {
  const said = [...messages.map(({ role, text }) => ({ role, content: text })), { role: 'user', content: prompt }];
  const body = JSON.stringify({ model: 'claude-sonnet-5-6', max_tokens: 9, system: readFileSync('${system}', 'utf8'), messages: said });
  const headers = { 'x-api-key': process.env.ANTHROPIC_API_KEY, 'content-type': 'application/json' };
  for (let tries = 1; ; tries++) {
    try {
      const text = await (await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', headers, body })).text();
      if (!text.includes('"content"')) throw new Error(text);
      return JSON.parse(text).content[0].text;
    } catch (error) {
      if (tries === 3) throw error;
    }
  }
};`;

const toPython = (system) => `
import json, os, pathlib, urllib.error, urllib.request

def agent(messages, prompt):
    said = [{"role": each["role"], "content": each["text"]} for each in messages] + [{"role": "user", "content": prompt}]
    body = {"model": "claude-sonnet-5-6", "max_tokens": 9, "system": pathlib.Path("${system}").read_text(), "messages": said}
    headers = {"x-api-key": os.environ["ANTHROPIC_API_KEY"], "content-type": "application/json"}
    request = urllib.request.Request(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", json.dumps(body).encode(), headers)
    for _ in range(3):
        try:
            return json.load(urllib.request.urlopen(request))["content"][0]["text"]
        except urllib.error.HTTPError as error:
            failure = RuntimeError(error.read().decode())
        except Exception as error:
            failure = error
    raise failure
`;

/** The scripts are in bash, because starting Node for each attempt would take most of a seed's time. */
const misbehave = `
misbehave() {
  exec 3<>"/dev/tcp/127.0.0.1/\${WORLD##*:}"
  printf 'GET /agent/%s HTTP/1.0\\r\\n\\r\\n' "$1" >&3
  while read -r header && [ "$header" != $'\\r' ]; do :; done <&3
  read -r how noise <&3
  [ -n "$how" ] && echo "$noise" >&2
  case $how in
    exit) exit 1 ;;
    hang) trap '' TERM; sleep 600 & wait ;;
    rubbish) echo "{\\"jsonrpc\\": \\"$noise\\"}" ;;
    noise) sleep 600 >/dev/null 2>&1 & echo "$noise" ;;
  esac
}`;

const mcpServer = `${misbehave}
reply() { echo "{\\"jsonrpc\\":\\"2.0\\",\\"id\\":$id,\\"result\\":$1}"; }
while read -r line; do
  [[ $line =~ \\"id\\":([0-9]+) ]] || continue
  id=\${BASH_REMATCH[1]}
  case $line in
    *'"initialize"'*) misbehave stdio
      reply '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}' ;;
    *tools/list*) reply '{"tools":[{"name":"look","inputSchema":{"type":"object"}}]}' ;;
    *) misbehave stdio; reply '{"content":[{"type":"text","text":"seen"}]}' ;;
  esac
done`;

/** `system` is the file that the agent reads its system prompt from. */
export const programs = (system) => ({
  'agent/relay.mjs': relay,
  'agent/main.mjs': toModule('agent', system),
  'agent/observed.mjs': toObservedModule(system),
  'agent/observed.py': toPython(system),
  'agent/service.mjs': toService(system),
  'agent/mcp.sh': mcpServer,
  'user/relay.mjs': relay,
  'user/main.mjs': toModule('user', ''),
  'build.sh': `${misbehave}\nmisbehave build\nmkdir dist && cp agent/system.md dist/`,
});
