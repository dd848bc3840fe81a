import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderJunit } from '../../src/report/junit.ts';
import { hostileText } from '../report/hostile-text.ts';
import { filledWith } from '../report/sample-reports.ts';
import { useTab } from './tab.ts';

const tab = useTab();

test('JUnit is well-formed XML with the same elements, whatever the text', async () => {
  const elementsOf = (text) =>
    tab.page.evaluate(
      (xml) => {
        const elements = new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('*');
        return [...elements].map((element) => [element.tagName, ...element.getAttributeNames()].join(' '));
      },
      renderJunit(filledWith(text)),
    );
  const expected = await elementsOf('word');
  expect(expected).toContain('failure message');
  const property = fc.asyncProperty(hostileText, async (text) => void expect(await elementsOf(text)).toEqual(expected));
  await fc.assert(property, { seed: 7, numRuns: 100, examples: [['true'], ['&amp'], ['&#0;']] });
});
