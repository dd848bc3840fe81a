import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cleanEnv, project } from '../support/project.ts';
import { row, toyCase } from '../support/toy.ts';

const offline = {
  UV_OFFLINE: '1',
  UV_NO_INDEX: '1',
  PIP_NO_INDEX: '1',
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
  YARN_ENABLE_NETWORK: '0',
  YARN_ENABLE_TELEMETRY: '0',
};

/** A project with one case, whose command must print "ok". */
function start(command, files, more = {}) {
  const repo = project({
    '.gitignore': 'node_modules\n.venv\n.yarn\n__pycache__\nbin\n.cache\n',
    'evals/passbar.yaml': { agents: { bot: { type: 'command', command, env: Object.keys(offline), ...more } } },
    'evals/cases/a.json': toyCase('a'),
    ...files,
  });
  const env = { ...cleanEnv(repo.home), ...offline };
  const sh = (script) => execFileSync('sh', ['-ec', script], { cwd: repo.dir, env, encoding: 'utf8', stdio: 'pipe' });
  async function record() {
    repo.commit();
    expect(await repo.cli(['baseline', '--runs', '5'], { env })).toMatchObject({ code: 0 });
    repo.commit('baseline');
  }
  async function check() {
    const { code, report } = await repo.report(['check', '--base', 'HEAD'], { env });
    return { code, ...row(report, 'a') };
  }
  return { ...repo, env, sh, record, check };
}

const blames = (path) => ({ code: 1, passes: 0, cause: 'pr', attribution: { file: { path } } });

/** A build backend that needs no download. An editable install is a .pth file, with a folder or with a finder like setuptools'. */
const backend = (style) => `
import os, zipfile
FINDER = '''
import importlib.util, sys
MAPPING = {"bot": %r}
class Finder:
    def find_spec(name, path=None, target=None):
        if name in MAPPING: return importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py")
sys.meta_path.append(Finder)
'''
def wheel(folder, name, version, files):
    file, info = f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info/"
    files[info + "METADATA"] = f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n"
    files[info + "WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[info + "RECORD"] = "".join(path + ",,\\n" for path in [*files, info + "RECORD"])
    with zipfile.ZipFile(os.path.join(folder, file), "w") as archive:
        for path, text in files.items(): archive.writestr(path, text)
    return file
def build_wheel(folder, *args, **more):
    return wheel(folder, "bot", 1, {"bot/" + name: open("src/bot/" + name).read() for name in ["__init__.py", "__main__.py"]})
def build_editable(folder, *args, **more):
    finder = {"bot.pth": "import __editable___bot_finder", "__editable___bot_finder.py": FINDER % os.path.abspath("src/bot")}
    return wheel(folder, "bot", 1, finder if "${style}" == "finder" else {"bot.pth": os.path.abspath("src")})
`;

const pythonPackage = (style) => ({
  'pyproject.toml':
    '[project]\nname = "bot"\nversion = "1"\n[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
  'backend.py': backend(style),
  'src/bot/__init__.py': 'ANSWER = "ok"',
  'src/bot/__main__.py': 'import bot; print(bot.ANSWER)',
});

test.each([
  ['.venv', 'pth', '-e'],
  ['.venv', 'finder', '-e'],
  ['outside', 'pth', '-e'],
  ['outside', 'finder', '-e'],
  ['outside', 'plain', ''],
])('an edit in a Python package is found: environment %s, %s install', async (place, style, flag) => {
  const repo = start(['python', '-m', 'bot'], pythonPackage(style));
  const venv = join(place === 'outside' ? repo.home : repo.dir, '.venv');
  repo.env.PATH = `${venv}/bin:${repo.env.PATH}`;
  const install = `uv pip install --reinstall --no-cache --python ${venv} ${flag} .`;
  repo.sh(`uv venv ${venv}; ${install}`);
  await repo.record();
  repo.write({ 'src/bot/__init__.py': 'ANSWER = "wrong"' });
  repo.sh(install);
  expect(await repo.check()).toMatchObject(blames('src/bot/__init__.py'));
});

test('`uv run` in a copy leaves the environment of the checkout as it is', async () => {
  const main = 'import pathlib; print((pathlib.Path(__file__).parents[2] / "prompts/system.md").read_text())';
  const repo = start(['uv', 'run', 'python', '-m', 'bot'], {
    ...pythonPackage('pth'),
    'src/bot/__main__.py': main,
    'prompts/system.md': 'ok',
  });
  repo.sh('uv sync');
  await repo.record();
  repo.write({ 'prompts/system.md': 'no', 'prompts/other.md': 'new' });
  expect(await repo.check()).toMatchObject(blames('prompts/system.md'));
  expect(repo.sh('cat .venv/lib/*/site-packages/bot.pth')).toBe(repo.path('src'));
});

const makeWheels = `python3 -c 'import backend
for version, word in [(1, "ok"), (2, "no")]: backend.wheel(".", "sdk", version, {"sdk/__init__.py": f"print({word!r})"})'`;
const wheel = (version) => `sdk-${version}-py3-none-any.whl`;

test.each([
  [
    'uv',
    'pyproject.toml',
    (version) =>
      `[project]\nname = "app"\nversion = "1"\ndependencies = ["sdk"]\n[tool.uv.sources]\nsdk = { path = "${wheel(version)}" }\n`,
    'uv sync',
  ],
  [
    'pip',
    'requirements.txt',
    (version) => `./${wheel(version)}\n`,
    'uv venv --allow-existing; uv pip install -r requirements.txt',
  ],
])('%s installs the packages of the base', async (_tool, file, manifest, install) => {
  const repo = start(['.venv/bin/python', 'main.py'], {
    'main.py': 'import sdk',
    'backend.py': backend(''),
    [file]: manifest(1),
  });
  repo.sh(`${makeWheels}; ${install}`);
  await repo.record();
  repo.write({ [file]: manifest(2) });
  repo.sh(install);
  expect(await repo.check()).toMatchObject(blames(file));
  expect(repo.sh('.venv/bin/python main.py')).toBe('no\n');
});

const nodeManifest = (version) => ({ name: 'app', dependencies: { sdk: `file:./sdk-${version}.tgz` } });

async function upgradeNodePackage(tool) {
  const repo = start(['node', 'main.cjs'], {
    'main.cjs': "require('sdk')",
    'package.json': nodeManifest(1),
    '.yarnrc.yml': 'nodeLinker: node-modules',
  });
  for (const [version, word] of [
    [1, 'ok'],
    [2, 'no'],
  ]) {
    repo.write({
      'package/package.json': { name: 'sdk', version: `${version}.0.0` },
      'package/index.js': `console.log('${word}')`,
    });
    repo.sh(`tar czf sdk-${version}.tgz package; rm -r package`);
  }
  repo.sh(`${tool} install`);
  await repo.record();
  repo.write({ 'package.json': nodeManifest(2) });
  repo.sh(`${tool} install`);
  return repo;
}

test.each(['npm', 'pnpm', 'yarn'])('%s installs the packages of the base', async (tool) => {
  const repo = await upgradeNodePackage(tool);
  expect(await repo.check()).toMatchObject(blames(expect.stringMatching(/package|lock/)));
  expect(repo.sh('node main.cjs')).toBe('no\n');
});

test('if the install fails there is no base, and the report says why', async () => {
  const repo = await upgradeNodePackage('npm');
  repo.sh('git rm -q sdk-1.tgz; git commit -qm "lose a package"; rm -r ~/.npm');
  const note = expect.stringContaining('`npm ci --no-audit` exited');
  expect(await repo.check()).toMatchObject({ code: 1, cause: 'unknown', attribution: { note } });
});

test('`mutate` finds the rule of an agent that builds its prompt as it starts, and leaves the checkout alone', async () => {
  const rules = '- Be brief with everyone.\n- Always say ok at the end.\n- Never guess a price.\n';
  const build =
    'mkdir -p .cache; [ .cache/prompt -nt prompt.md ] || { cp prompt.md .cache/$$; mv .cache/$$ .cache/prompt; }; grep -o ok .cache/prompt || echo no';
  const repo = start(['sh', 'run.sh'], { 'run.sh': build, 'prompt.md': rules }, { harness: ['prompt.md'] });
  await repo.record();
  const { stdout } = await repo.cli(['mutate']);
  expect(stdout).toContain('1 of 3');
  expect([repo.read('.cache/prompt'), readdirSync(repo.path('.cache'))]).toEqual([rules, ['prompt']]);
});
