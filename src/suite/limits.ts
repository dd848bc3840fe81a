/** What one file may hold. docs/cases.md states these. */
export const limits = {
  megabytes: 32,
  depth: 100,
  /** Uses of one YAML anchor. */
  aliases: 20_000,
  /** Values in one document, once its aliases are expanded. */
  values: 2_000_000,
};

export const tooDeep = {
  message: `Values are nested more than ${limits.depth} deep.`,
  fix: 'Flatten them, and check that no YAML alias refers to itself.',
};
