import { project } from '../../support/project.ts';
import { programs } from './programs.ts';
import { blows, concurrency } from './run.ts';

/** None has a shape that passbar knows, and two are in variables whose names do not show that they are secret. */
export const secrets = {
  ANTHROPIC_API_KEY: 'dummy-Qm3vX8rT1kZp6Ld9Wc2Hn5Bf7Js4Ya0G',
  OPENAI_API_KEY: 'dummy-Ue7Nw2Ry5Ti8Op1As4Df6Gh9Jk3Lz0Xc',
  ANTHROPIC_FOUNDRY_API_KEY: 'dummy-Vb5Mn8Qw1Er4Ty7Ui0Pa3Sd6Fg9Hj2Kl',
  AWS_SECRET_ACCESS_KEY: 'dummy/Zx9Cv6+Bn3Ml0Kj7Hg4/Fd1Sa8Po5Iu2Y',
  AWS_SESSION_TOKEN: 'dummy+Tr4Ew7Qa0Zs3/Xd6Cf9Vg2Bh5+Nj8Mk1Lp=',
  SHOP_API_KEY: 'dummy-Hy6Gt3Fr0De7Sw4Aq1Ju8Ki5Lo2Pz9Mx',
  VERTEX_ACCESS: 'dummy.Ok2Ij5Uh8Yg1Tf4.Rd7Es0Wa3Qz6Xn9Cm',
  GATEWAY: 'dummy-Pl8Mo5Kn2Ji9Bh6Uv3Gy0Cf7Tx4Dr1Ze',
};

/** passbar can know of those two only when the config names them. */
export const listKnownSecrets = ({ agent }) =>
  Object.entries(secrets)
    .filter(([name]) => ({ VERTEX_ACCESS: agent === 'vertex', GATEWAY: !agent.includes('module') })[name] ?? true)
    .map(([, value]) => value);

/** Every cloud gets dummy credentials, and the last two variables stop an SDK from asking a metadata server for others. */
const cloudSettings = {
  AWS_REGION: 'eu-west-1',
  AWS_ACCESS_KEY_ID: 'dummy-id',
  CLOUD_ML_REGION: 'global',
  GOOGLE_CLOUD_PROJECT: 'shop',
  AWS_EC2_METADATA_DISABLED: 'true',
  METADATA_SERVER_DETECTION: 'none',
};

const models = ['anthropic', 'openai', 'openai', 'bedrock', 'bedrock-mantle', 'vertex', 'foundry'];

/** All that a seed decides before the check starts. */
export function chooseScenario(random) {
  const pick = (options) => options[Math.floor(random() * options.length)];
  const agent = pick([...models, 'module', 'module', 'started service', 'started service', 'remote service']);
  const talk = pick(['one turn', 'written turns', 'simulated user', 'simulated user']);
  const change = pick(['harmless', 'harmless', 'harmless', 'wrong', 'wrong', 'rejected']);
  return {
    agent,
    mcp: models.includes(agent) ? pick([undefined, 'stdio', 'stdio', 'url']) : undefined,
    talk,
    user: talk === 'simulated user' ? pick(['anthropic', 'openai', 'module', 'remote service']) : undefined,
    builds: random() < 0.4,
    change,
    // These send a harmless change to a trial beside the base: the model is wrong for a moment, or from now on.
    model: change === 'harmless' ? pick(['steady', 'bad minute', 'bad minute', 'drifted']) : 'steady',
    twoFiles: random() < 0.3,
    // `api` is for faults that the manual calls the API's or the simulated user's, and `own` for those of the agent.
    rates: { api: pick([0, 0.05, 0.15, 0.4]), own: pick([0, 0, 0, 0.03, 0.08]) },
    hangs: random() < 0.3,
    turningPoint: pick([undefined, undefined, undefined, undefined, 'outage', 'refusal']),
    blow: random() < 0.4 ? pick(Object.keys(blows).slice(1)) : 'none',
    resumes: random() < 0.15,
  };
}

const observed = { 'observed module': 'agent/observed.mjs', 'Python module': 'agent/observed.py' };

/** The same for an agent that the gateway observes, in a project that has the baseline's recording, or what is left of it. */
export function chooseObservedScenario(random) {
  const pick = (options) => options[Math.floor(random() * options.length)];
  const scenario = chooseScenario(random);
  return {
    ...scenario,
    agent: pick([...Object.keys(observed), ...Object.keys(observed), 'anthropic']),
    mcp: undefined,
    recording: pick(['whole', 'whole', 'missing', 'cut', 'damaged', 'edited']),
    // The model cannot see this change, so a whole recording answers for it.
    ...(scenario.change === 'harmless' && random() < 0.6 && { isUnseen: true, model: 'steady', twoFiles: true }),
  };
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: passbar fills this in.
const headers = { 'x-gateway': '${GATEWAY}' };
const env = ['WORLD', 'SHOP_API_KEY'];

function define(kind, role, url) {
  if (kind === 'module') return { type: 'module', module: `${role}/main.mjs` };
  if (kind in observed) return { type: 'module', module: observed[kind] };
  const service = { type: 'http', answer: 'reply', headers };
  if (kind === 'remote service') return { ...service, url: `${url}/${role}/service` };
  if (kind === 'started service')
    return { ...service, url: 'http://127.0.0.1:{{port}}/', start: ['node', 'agent/service.mjs'], env };
  const model = { model: 'claude-sonnet-5-6', base_url: `${url}/${role}/model`, headers };
  if (kind === 'anthropic' || kind === 'openai') return { type: kind, ...model };
  return { type: 'anthropic', provider: kind, ...model, ...(kind === 'vertex' && { api_key_env: 'VERTEX_ACCESS' }) };
}

const checks = [{ contains: 'ok' }];

/** In a conversation a broken agent is wrong only in its first turn, so only that turn's check can catch it. */
const conversations = {
  'one turn': {},
  'written turns': { prompt_checks: checks, turns: ['Please.'] },
  'simulated user': { prompt_checks: checks, user: { goal: 'Get your money back.' } },
};

/** A project on `main` whose servers are at `url`. `propose` changes its system prompt on a branch. */
export function createProject(scenario, url) {
  const { agent, mcp, talk, user, builds } = scenario;
  const system = builds ? 'dist/system.md' : 'agent/system.md';
  const servers = { stdio: { command: ['bash', 'agent/mcp.sh'] }, url: { url: `${url}/agent/mcp`, headers } };
  const shop = {
    ...define(agent, 'agent', url),
    harness: ['agent/**', ...(builds ? ['dist/**'] : [])],
    ...(models.includes(agent) && { system }),
    ...(mcp && { mcp_servers: { shop: servers[mcp] }, env }),
  };
  const toConfig = (timeout) => ({
    'evals/passbar.yaml': {
      agents: { shop },
      user: user && define(user, 'user', url),
      base_setup: builds ? ['bash', 'build.sh'] : undefined,
      baseline_runs: 6,
      concurrency,
      timeout,
    },
  });
  const toPrompt = (text) => ({ 'agent/system.md': text, [system]: text });
  const repo = project({
    ...programs(system),
    ...toPrompt('Be kind.'),
    ...toConfig(300),
    '.gitignore': 'dist\n',
    'evals/cases/shop.json': [
      { id: 'refund', prompt: 'A refund.', checks, ...conversations[talk] },
      { id: 'total', prompt: 'The total.', checks },
      { id: 'status', prompt: 'The status.', checks },
    ],
  });
  return {
    ...repo,
    env: {
      ...secrets,
      ...cloudSettings,
      WORLD: url,
      ...(agent in observed && { ANTHROPIC_BASE_URL: `${url}/agent/model` }),
    },
    propose(prompt, timeout) {
      repo.write(toConfig(timeout)).commit('baseline');
      repo.git('switch', '-qc', 'change');
      repo.write({
        ...(!scenario.isUnseen && toPrompt(prompt)),
        ...(scenario.twoFiles && { 'agent/notes.md': 'New.' }),
      });
    },
  };
}
