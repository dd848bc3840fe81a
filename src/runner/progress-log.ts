import type { Environment } from '../core/environment.ts';
import type { Log, Progress } from '../core/session.ts';
import { count, dollars, duration, whole } from '../text/figures.ts';
import { plainText } from '../text/plain-text.ts';

type Stream = NodeJS.WritableStream & { isTTY?: boolean };

const barWidth = 24;

/** A log gets its first lines at these seconds, and then one every 15 seconds. */
const isLogged = (second: number) => second === 1 || second === 5 || second % 15 === 0;

function describe({ done, total, isEstimate, failed, errors, usd }: Progress, elapsed: number): string {
  if (total === 0) return `Preparing the attempts, ${duration(elapsed)}`;
  return [
    `${whole(done)} of ${isEstimate && done < total ? 'about ' : ''}${count(total, 'attempt')}`,
    ...(failed > 0 ? [`${whole(failed)} failed`] : []),
    ...(errors > 0 ? [count(errors, 'error')] : []),
    usd === null ? 'cost unknown' : dollars(usd),
    duration(elapsed),
  ].join(', ');
}

function bar({ done, total }: Progress): string {
  const filled = Math.min(barWidth, Math.floor((barWidth * done) / Math.max(total, 1)));
  return '█'.repeat(filled).padEnd(barWidth, '░');
}

/**
 * A progress bar on a terminal, and a heartbeat line anywhere else. Both run on a timer, so a stalled run still shows
 * its clock and a fast one does not redraw for each attempt. `done` clears the bar; later progress draws a new one.
 */
export function createProgressLog(stderr: Stream, env: Environment): Log & { done(): void } {
  const live = stderr.isTTY && !env.CI && env.TERM !== 'dumb';
  let latest: Progress | undefined;
  let timer: NodeJS.Timeout | undefined;
  let ticks = 0;
  let draw: ReturnType<typeof import('log-update').createLogUpdate> | undefined;

  async function show(started: number) {
    if (live && !draw) {
      const { createLogUpdate } = await import('log-update');
      // Hiding the cursor would install signal handlers that end the process before its partial report is written.
      draw ??= createLogUpdate(stderr, { showCursor: true });
    }
    if (!latest) return;
    const line = describe(latest, Date.now() - started);
    if (draw) draw(`${bar(latest)} ${line}`);
    else if (isLogged(++ticks)) stderr.write(`${line}\n`);
  }

  function done() {
    clearInterval(timer);
    timer = latest = undefined;
    ticks = 0;
    draw?.clear();
  }

  return {
    note(text) {
      draw?.clear();
      stderr.write(`${plainText(text)}\n`);
    },
    progress(progress) {
      latest = progress;
      timer ??= setInterval(show, live ? 100 : 1000, Date.now()).unref();
    },
    done,
  };
}
