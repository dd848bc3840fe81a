/** The files of a project, or of a copy of it, listed once. Paths start at `root` and use forward slashes. */
export interface ProjectFiles {
  root: string;
  suiteDir: string;
  /** What git tracks or would track. */
  paths: string[];
  /**
   * For each file that a path stands for, every path that leads to that file. Git names a change by where it is stored,
   * such as a link's target or a whole submodule, and an agent may read it under another path.
   */
  aliases(path: string): string[][];
}

/** The files that decide how an agent behaves. Selection, reuse, shards, blame and drift all ask this one object. */
export interface Harness {
  /** Every file whose content counts, sorted. */
  files: string[];
  /** The files that the agent's globs and settings name. For a link, this is the link and not its target. */
  declared: string[];
  /** Also answers for a path that no longer exists, such as a file that a change deletes. */
  includes(path: string): boolean;
  /** One digest of the names and contents of `files`, or of those that `keep` accepts. */
  digest(keep?: (file: string) => boolean): string;
}
