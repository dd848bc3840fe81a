import { type Document, getPart } from '../../../../documents/document.ts';
import { getFormat } from '../../../../documents/parse.ts';
import { slugify } from '../../../../text/names.ts';
import type { ImportedCase, ImportSource, SourceAgent } from '../importer.ts';
import { getPlace, getText, greeting, greetingNote, hasKey, NoCounterpart, tryConversion } from '../importer.ts';
import { convertAssertions, getNumber, transformed } from './assertions.ts';
import { convertRow, dereference, expandItems, explainUnread } from './files.ts';
import { type PromptfooPrompt, readPrompts, readSystemPrompt, renderPrompt } from './prompts.ts';
import { convertProvider, isSelected, listLostTools, type PromptfooProvider, readProvider } from './providers.ts';
import { expandVariables, loadVariables, readVariables, renderTemplate, type Variables } from './templates.ts';

/** A test, after the `defaultTest` and the scenario's settings that it inherits from. A later layer wins. */
type Layers = Document[];

interface PromptfooSuite {
  source: ImportSource;
  prompts: PromptfooPrompt[];
  provider?: PromptfooProvider;
  agent: Pick<SourceAgent, 'definition' | 'judge'>;
  /** The variables in which tests store their answers. */
  stored: string[];
}

const findLayer = (layers: Layers, key: string) => layers.findLast((layer) => hasKey(layer, key));

async function readTests(source: ImportSource, written: Document | Document[]): Promise<Document[]> {
  const items = Array.isArray(written) ? written : await expandItems(source, written);
  return items.flatMap((item) => {
    const unread = explainUnread(source, item);
    if (unread) source.note(item, unread, true);
    if (unread) return [];
    const test = getFormat(item.file) === 'table' ? convertRow(item) : item;
    source.noteOtherKeys(
      test,
      'description vars assert threshold metadata options prompts providers provider providerOutput assertScoringFunction',
    );
    source.noteOtherKeys(
      dereference(source, getPart(test, 'options')),
      'prefix suffix provider rubricPrompt transform postprocess transformVars storeOutputAs disableVarExpansion disableDefaultAsserts',
    );
    return test;
  });
}

/** Returns the settings of the test's own provider, if that is a simulated user. */
function findSimulatedUser(source: ImportSource, layers: Layers): Document | undefined {
  const layer = findLayer(layers, 'provider');
  const own = layer && readProvider(dereference(source, getPart(layer, 'provider')));
  return own?.names[0] === 'promptfoo:simulated-user' ? getPart(own.settings, 'config') : undefined;
}

function askAsUser(source: ImportSource, user: Document, variables: Variables) {
  if (hasKey(user, 'initialMessages') || variables.initialMessages)
    throw new NoCounterpart('The `initialMessages` of a simulated user have no counterpart.');
  source.noteOtherKeys(user, 'instructions maxTurns');
  source.note(
    user,
    `${greetingNote} Checks such as \`contains\` read the last answer, and not the whole conversation.`,
  );
  const goal = renderTemplate(source, getText(user, 'instructions') ?? '{{instructions}}', variables);
  return { prompt: greeting, user: { goal, max_turns: (getNumber(user, 'maxTurns') ?? 10) + 1 } };
}

function refuseOtherAgent(layers: Layers, options: Layers, { source, provider }: PromptfooSuite): void {
  if (findLayer(options, 'transformVars')) throw new NoCounterpart('`transformVars` makes the variables with code.');
  if (findLayer(layers, 'providerOutput'))
    throw new NoCounterpart('`providerOutput` grades a fixed text, and asks no agent.');
  const wanted = Object(findLayer(layers, 'providers')?.value).providers;
  const hasOwn = findLayer(layers, 'provider') && !findSimulatedUser(source, layers);
  if (hasOwn || (provider && !isSelected(provider.names, wanted))) {
    throw new NoCounterpart('The test is for another provider than the first.');
  }
}

function readLabels(layers: Layers, assertions: Document[]) {
  const { category, difficulty, ...others } = Object.assign(
    {},
    ...layers.map((layer) => getPart(layer, 'metadata').value),
  );
  const tags = Object.entries(others).flatMap(([key, value]) =>
    [value]
      .flat()
      .map((item) => `${key === 'tags' ? '' : `${key}:`}${typeof item === 'object' ? JSON.stringify(item) : item}`),
  );
  const metrics = assertions.flatMap((assertion) => getText(assertion, 'metric') ?? []);
  const description =
    layers
      .slice(1)
      .flatMap((layer) => getText(layer, 'description') ?? [])
      .join(': ') || undefined;
  return {
    category: category && `${category}`,
    difficulty: difficulty && `${difficulty}`,
    tags: [...new Set([...tags, ...metrics])],
    description,
  };
}

/** With no prompt, as in a file of tests, one variable is the prompt, and several are inputs for the agent's own template. */
function askWithoutPrompt({ source }: PromptfooSuite, names: string[], variables: Variables) {
  const mapped = source.options.map?.find((pair) => pair.startsWith('prompt='))?.slice('prompt='.length);
  const name = mapped ?? (names.length === 1 ? names[0] : names.find((one) => one === 'prompt'));
  const render = (one: string) => renderTemplate(source, '{{ value }}', { value: variables[one] });
  return name ? { prompt: render(name) } : { inputs: Object.fromEntries(names.map((one) => [one, render(one)])) };
}

async function readCases(layers: Layers, suite: PromptfooSuite): Promise<ImportedCase[]> {
  const { source, provider } = suite;
  const test = layers.at(-1) as Document;
  const options = layers.map((layer) => dereference(source, getPart(layer, 'options')));
  const getOption = (key: string): unknown => Object(findLayer(options, key)?.value)[key];
  const written: Document[] = [];
  for (const layer of layers.slice(getOption('disableDefaultAsserts') ? 1 : 0))
    written.push(...(await expandItems(source, getPart(layer, 'assert'))));
  const isTransformed =
    getOption('transform') ?? getOption('postprocess') ?? (provider && hasKey(provider.settings, 'transform'));
  const lost = isTransformed
    ? transformed
    : findLayer(layers, 'assertScoringFunction') &&
      '`assertScoringFunction` decides with code whether the test passes.';
  const threshold = getNumber(findLayer(layers, 'threshold') ?? test, 'threshold');
  const labels = readLabels(layers, written);
  const prompts = suite.prompts.filter(({ names }) =>
    isSelected(names, Object(findLayer(layers, 'prompts')?.value).prompts),
  );
  if (prompts.length === 0 && suite.prompts.length > 0) source.note(test, 'The test is for none of the prompts.', true);

  const expansion = tryConversion(() => {
    const variables = Object.assign({}, ...layers.map((layer) => readVariables(source, layer)));
    return getOption('disableVarExpansion') ? [variables] : expandVariables(source, variables, test.file);
  });
  return (expansion.value ?? [{}]).flatMap((combination: Variables) => {
    const variables = loadVariables(source, combination, test.file, suite.stored);
    const assertions = convertAssertions(written, threshold, {
      source,
      variables,
      lost,
      hasRubricPrompt: Boolean(getOption('rubricPrompt')),
    });
    if (provider) assertions.push(...listLostTools(source, provider));
    const own = Object.keys(combination).filter((name) => !hasKey(getPart(layers[0] as Document, 'vars'), name));
    const words =
      labels.description ??
      own
        .map((name) => combination[name])
        .filter((value) => typeof value !== 'object')
        .join(' ')
        .replaceAll('file://', '');
    return (suite.prompts.length > 0 ? prompts : [undefined]).map((prompt): ImportedCase => {
      const text = `${getOption('prefix') ?? ''}${prompt?.text}${getOption('suffix') ?? ''}`;
      const asked = tryConversion(() => {
        refuseOtherAgent(layers, options, suite);
        const user = findSimulatedUser(source, layers);
        if (user) return { keys: askAsUser(source, user, variables), system: prompt && readSystemPrompt(prompt) };
        if (!prompt) return { keys: askWithoutPrompt(suite, Object.keys(combination), variables) };
        const { system, template, inputs, file, ...keys } = renderPrompt(source, { ...prompt, text }, variables);
        // A prefix or a suffix of one test is not a part of the agent.
        return text === prompt.text ? { keys, system, template, inputs, file } : { keys, system };
      });
      const { keys, inputs, ...agent } = asked.value ?? {};
      source.grow(JSON.stringify([combination, assertions]).length);
      const label = slugify(prompt?.names[0] ?? 'assistant');
      const isOneOfMany = suite.prompts.length > 1;
      return {
        place: getPlace(test),
        name: labels.description && slugify(labels.description) + (isOneOfMany ? `-${label}` : ''),
        title: words || (keys?.prompt ?? ''),
        identity: [combination, isOneOfMany && text],
        keys: { ...labels, ...keys },
        inputs,
        assertions,
        agent: { ...suite.agent, ...agent, name: isOneOfMany ? label : 'assistant' },
        lost: expansion.lost ?? asked.lost,
      };
    });
  });
}

export async function readPromptfoo(source: ImportSource): Promise<ImportedCase[]> {
  const first = source.documents[0] as Document;
  const isConfig =
    source.documents.length === 1 &&
    hasKey(first, 'prompts', 'providers', 'targets', 'tests', 'scenarios', 'defaultTest') &&
    !hasKey(first, 'vars', 'assert');
  const config = isConfig ? first : { ...first, value: {} };
  source.noteOtherKeys(
    config,
    `$schema description prompts providers targets tests defaultTest scenarios assertionTemplates definitions outputPath sharing`,
  );
  const empty = { ...config, value: {} };
  const [defaults = empty] = await readTests(source, getPart(config, 'defaultTest'));
  const tests = (await readTests(source, isConfig ? getPart(config, 'tests') : source.documents)).map((test) => [
    defaults,
    test,
  ]);
  for (const scenario of await expandItems(source, getPart(config, 'scenarios'))) {
    const unread = explainUnread(source, scenario);
    if (unread) source.note(scenario, unread, true);
    const own = hasKey(scenario, 'tests')
      ? await readTests(source, getPart(scenario, 'tests'))
      : [{ ...scenario, value: {} }];
    for (const settings of await readTests(source, getPart(scenario, 'config'))) {
      source.grow(own.length * 500);
      for (const test of own) tests.push([defaults, settings, test]);
    }
  }
  if (isConfig && !hasKey(config, 'tests', 'scenarios')) tests.push([defaults, empty]);

  const [provider, ...others] = (
    await expandItems(source, getPart(config, hasKey(config, 'targets') ? 'targets' : 'providers'))
  ).map(readProvider);
  for (const { settings } of others)
    source.note(settings, 'Only the first provider is imported, because a case has one agent.', true);
  const grader = getPart(defaults, 'options', 'provider');
  const suite = {
    source,
    prompts: readPrompts(source, dereference(source, getPart(config, 'prompts'))).filter(({ names }) =>
      isSelected(names, Object(provider?.settings.value).prompts),
    ),
    provider,
    agent: {
      definition: provider && convertProvider(source, provider),
      judge: grader.value ? convertProvider(source, readProvider(grader)) : undefined,
    },
    stored: tests.flat().flatMap((test) => getText(test, 'options', 'storeOutputAs') ?? []),
  };
  const cases = [];
  for (const layers of tests) cases.push(await readCases(layers, suite));
  return cases.flat();
}
