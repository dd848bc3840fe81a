import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { runAction } from '../support/action.ts';
import { startGitHub } from '../support/github.ts';
import { cleanEnv, project } from '../support/project.ts';
import { listCodeBlocks, read } from './pages.ts';

/** A reader with an empty folder, who does what each code block of the tutorial says. */
function createReader() {
  const repo = project();
  const exitCodes = [];
  const verdicts = [];
  let output = '';
  let github;

  const runShell = (script) =>
    execFileSync('sh', ['-ec', script], { cwd: repo.dir, env: cleanEnv(repo.home), stdio: 'pipe' });

  /** GitHub runs the Action, with the inputs in the reader's workflow, after each push. */
  async function push(command) {
    if (!github) {
      github = { hub: await startGitHub(repo) };
      repo.git('remote', 'add', 'origin', github.hub.origin);
    }
    const { hub } = github;
    runShell(command);
    github.pull ??= await hub.openPull(repo.git('branch', '--show-current'));
    const step = parse(repo.read('.github/workflows/passbar.yml')).jobs.evals.steps.at(-1);
    const { code } = await runAction(hub, hub.pullRequest(github.pull), { inputs: step.with });
    verdicts.push({ code, comments: (await hub.comments(github.pull)).map(({ body }) => body) });
  }

  async function runCommand(command) {
    // tests/full/install.test.ts covers the installation.
    if (command.startsWith('npm install ')) return;
    if (command.startsWith('git push ')) return push(command);
    if (!command.startsWith('passbar ')) return runShell(command);
    const args = command.split(' ').slice(1);
    const { code, stdout } = await repo.cli(args);
    exitCodes.push(`${args[0]} ${code}`);
    output += stdout;
  }

  const follow = {
    async sh(code) {
      output = '';
      for (const command of code.match(/^.*<<'END'\n[\s\S]*?^END$|^.+/gm)) await runCommand(command);
    },
    yaml(code) {
      const [, isPart, file] = code.match(/^# (in )?(\S+)/);
      if (!isPart) return repo.write({ [file]: code.replace(/.*\n/, '') });
      const workflow = parse(repo.read(file));
      const [step] = parse(code);
      const { steps } = workflow.jobs.evals;
      steps[steps.findIndex(({ uses }) => uses === step.uses)] = step;
      repo.write({ [file]: workflow });
    },
    /** An ellipsis stands for lines that the page leaves out. */
    text(code) {
      for (const part of code.split(/^ *…\n/m)) expect(output).toContain(part);
    },
  };
  return { follow, exitCodes, verdicts };
}

test('the tutorial prints what it shows, blocks the pull request, and then lets it pass', async () => {
  const { follow, exitCodes, verdicts } = createReader();
  for (const { language, code } of listCodeBlocks(read('docs/tutorial.md'))) await follow[language](code);

  expect(exitCodes).toEqual(['init 0', 'run 0', 'baseline 0', 'check 1', 'view 0', 'check 0']);
  expect(verdicts).toEqual([
    { code: 1, comments: [expect.stringMatching(/this change breaks refund-period/)] },
    { code: 0, comments: [expect.stringContaining('4 of 4')] },
  ]);
});
