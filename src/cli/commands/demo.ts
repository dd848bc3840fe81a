import type { AddCommand } from '../context.ts';

export const addDemo: AddCommand = (program, cli) => {
  program
    .command('demo')
    .description('see the gate and a drift night at work, with no key')
    .action(async () => {
      const { demo } = await import('../../flows/demo.ts');
      const { renderScene } = await import('../../report/demo.ts');
      const { scriptedNotice } = await import('../../report/headline.ts');
      cli.print(`The real gate, on a temporary copy of passbar's own suite.\n${scriptedNotice}\n`);
      let number = 0;
      for await (const scene of demo(cli.session())) {
        cli.print(renderScene({ ...scene, title: `${++number}. ${scene.title}` }, cli.terminal));
        if (scene.asExpected) continue;
        cli.warn('That is not how this step should have gone.');
        return cli.exitWith(scene.report.verdict === 'inconclusive' ? 3 : 1);
      }
      cli.print('To gate your own agent, run `passbar init` in its repository.');
    });
};
