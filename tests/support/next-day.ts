import { cpSync, readdirSync } from 'node:fs';
import { readRecording, writeRecording } from '../../src/store/recordings.ts';
import { project } from './project.ts';

const dayMs = 86_400_000;

const listSpellings = (time) => [
  new Date(time).toISOString().slice(0, 10),
  new Date(time).toLocaleDateString('en-US', { dateStyle: 'full', timeZone: 'UTC' }),
];

/** Copies a project to another folder, with its recordings as they would be if they had been made yesterday. */
export async function copyForNextDay(repo) {
  const copy = project();
  cpSync(repo.dir, copy.dir, { recursive: true, verbatimSymlinks: true });
  for (const name of readdirSync(copy.path('.passbar/recordings'))) {
    const file = copy.path(`.passbar/recordings/${name}`);
    const recording = await readRecording(file);
    for (const attempt of recording.cases.flatMap(({ versions }) => Object.values(versions).flat())) {
      const time = Date.parse(attempt.at);
      const [today, yesterday] = [time, time - dayMs].map(listSpellings);
      const age = (part) => today.reduce((text, date, index) => text.replaceAll(date, yesterday[index]), part);
      attempt.at = new Date(time - dayMs).toISOString();
      for (const exchange of attempt.exchanges) exchange.request = exchange.request.map(age);
    }
    await writeRecording(file, recording);
  }
  return copy;
}
