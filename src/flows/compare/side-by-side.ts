import { listFileSettings } from '../../agents/registry.ts';
import type { Case } from '../../core/case.ts';
import { UsageError } from '../../core/errors.ts';
import type { Reason } from '../../core/reason.ts';
import { asWarning } from '../../core/reason.ts';
import type { Filters, Report } from '../../core/report.ts';
import type { Session } from '../../core/session.ts';
import type { Suite } from '../../core/suite.ts';
import type { GateCase } from '../../gate/decision.ts';
import type { FileEdits } from '../../project/checkout.ts';
import { editProject } from '../../project/checkout.ts';
import { openWorkingTree } from '../../project/revision.ts';
import type { Measurement } from '../../runner/measurement.ts';
import { filterCases } from '../../suite/cases/filters.ts';
import { openTestedHarness } from '../../suite/harness/repository.ts';
import { loadSuite } from '../../suite/load.ts';
import { normalizePath } from '../../system/files/paths.ts';
import { createGlobMatcher } from '../../text/globs.ts';
import { withRun } from '../run/open-run.ts';
import { withModel } from '../run/run.ts';
import { playSides } from '../run/run-gate.ts';
import { compareSides } from './rule.ts';

export interface SideBySideOptions {
  /** Two models to compare, or one to compare with the config's. With `without`, one model for both sides. */
  models?: string[];
  /** The first side lacks the harness files that these globs match. */
  without?: string[];
  filters?: Filters;
  runs?: number;
  label?: string;
}

/** Runs the cases on two versions of the agents, side by side. The report's head is the second version. */
export async function compareSideBySide(session: Session, options: SideBySideOptions): Promise<Report> {
  const { models = [], without = [], label } = options;
  if (models.length > (without.length > 0 ? 1 : 2)) {
    const fix = 'Give --model twice, or --without with at most one --model.';
    throw new UsageError({ message: 'Only two versions can be compared at a time.', fix });
  }
  const loaded = await loadSuite(session.root, session.evals);
  const cases = filterCases(loaded.cases, options.filters);
  const suite = withModel(loaded, cases, models.at(-1));
  const first = without.length > 0 ? suite : withModel(loaded, cases, models.at(-2));
  const agents = Object.entries(suite.config.agents).filter(([name]) => cases.some(({ agent }) => agent === name));
  const harness = openTestedHarness(suite, agents);
  const edits = leaveOut(suite, harness.files, without);
  const sides =
    without.length > 0
      ? { before: `without ${without.join(', ')}`, after: `with ${without.length > 1 ? 'them' : 'it'}` }
      : { before: nameModels(first, cases), after: nameModels(suite, cases) };
  const rules = { ...suite.config.rules, runs: options.runs ?? suite.config.rules.runs };
  const copy = edits.size > 0 ? await openWorkingTree(suite.project, harness.files).checkout() : undefined;

  try {
    const project = copy ? await editProject(copy, suite.project, edits) : suite.project;
    return await withRun(session, suite, { mode: 'compare', cases, runs: 2 * rules.runs, label }, async (runner) => {
      const base = runner.on('base', async () => ({ project, agents: first.config.agents }), { required: true });
      // Otherwise all the first attempts would go to the side that is ready first, and make it look slower.
      await Promise.all([runner.head, base].map(({ source }) => source.start()));
      const gateCases = cases.map(({ id, category }): GateCase => ({ id, category }));
      const decision = await playSides(compareSides({ cases: gateCases, rules }), cases, { head: runner.head, base });
      const warnings = sides.before !== sides.after && edits.size === 0 ? findSameModel(cases, runner.head, base) : [];
      return {
        decision,
        findings: warnings.map(asWarning),
        gateCases: gateCases.map((each) => {
          const { passes = 0, runs = 0, errors = 0 } = base.tallies.get(each.id) ?? {};
          return { ...each, baseline: runs > 0 ? { passes, runs, errors } : undefined };
        }),
        baseAttempts: (id) => base.attempts(id),
        sides,
      };
    });
  } finally {
    await copy?.remove();
  }
}

const nameModels = ({ config }: Suite, cases: Case[]): string =>
  [...new Set(cases.map(({ agent }) => config.agents[agent]?.model ?? 'the default model'))].join(', ');

/** An agent cannot start without a file that its config names, such as its system prompt, so that file is emptied. */
function leaveOut({ project, config }: Suite, files: string[], globs: string[]): FileEdits {
  const named = Object.values(config.agents)
    .flatMap(listFileSettings)
    .map(([, file]) => normalizePath(file));
  for (const glob of globs) {
    if (glob.startsWith('!') || files.some(createGlobMatcher([glob], project.prefix))) continue;
    const fix = 'Give a path from the project root. `passbar validate` lists the harness.';
    throw new UsageError({ message: `--without ${glob} matches no harness file of these cases' agents.`, fix });
  }
  const matched = files.filter(createGlobMatcher(globs, project.prefix));
  return new Map(matched.map((file) => [file, named.includes(file) ? '' : null]));
}

/** A gateway may ignore the name that it is given, and two names may stand for one model. */
function findSameModel(cases: Case[], ...sides: Measurement[]): Reason[] {
  const attempts = sides.flatMap((side) => cases.flatMap(({ id }) => side.attempts(id)));
  const [model, ...others] = new Set(attempts.flatMap(({ model }) => model ?? []));
  const message = `Both sides were answered by ${model}, so this compared a model with itself.`;
  return model && others.length === 0 ? [{ code: 'same_model', subject: model, message }] : [];
}
