import { runStep } from './step.ts';

// A crash, or a promise that never settles, must not look like a pass.
process.exitCode = 1;

const cancel = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => cancel.abort());

const verdict = await runStep(cancel.signal);
process.stdout.write('', () => process.exit(verdict === 'pass' ? 0 : 1));
