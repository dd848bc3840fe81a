/** A judged attempt that could be labelled. */
export interface Candidate {
  id: string;
  case: string;
  category: string;
  rubric: string | undefined;
  pass: boolean;
  /** The judge answered yes to some questions and no to others. */
  borderline: boolean;
}

const getTraits = ({ case: id, category, rubric, pass, borderline }: Candidate) => ({
  category: `category ${category}`,
  rubric: `rubric ${rubric}`,
  verdict: `verdict ${pass}`,
  kind: `kind ${pass} ${borderline}`,
  case: `case ${id}`,
});

const precedes = (a: number[], b: number[]) => (a.map((value, at) => value - (b[at] ?? 0)).find(Boolean) ?? 0) < 0;

/**
 * Picks one item at a time, each filling the widest gap: a category or rubric not yet seen, then as many fails as
 * passes, then as many borderline scores as clear ones, then even categories and cases. Ids are hashes, so both the
 * ties and the order of the result are unrelated to the verdicts. `earlier` items count as already picked.
 */
export function composeSample<T extends Candidate>(pool: T[], size: number, earlier: Candidate[] = []): T[] {
  const seen = new Map<string, number>();
  const times = (trait: string) => seen.get(trait) ?? 0;
  const note = (candidate: Candidate) => {
    for (const trait of Object.values(getTraits(candidate))) seen.set(trait, times(trait) + 1);
  };
  const rank = (candidate: Candidate) => {
    const { category, rubric, verdict, kind, case: id } = getTraits(candidate);
    const covered = [category, rubric].map((trait) => Math.sign(times(trait)));
    return [...covered, times(verdict), Number(candidate.pass), ...[kind, category, id].map(times)];
  };
  const byId = (a: Candidate, b: Candidate) => (a.id < b.id ? -1 : 1);

  earlier.forEach(note);
  const left = new Set(pool.toSorted(byId));
  const picked: T[] = [];
  while (picked.length < size && left.size > 0) {
    const best = [...left].reduce((a, b) => (precedes(rank(b), rank(a)) ? b : a));
    left.delete(best);
    picked.push(best);
    note(best);
  }
  return picked.sort(byId);
}
