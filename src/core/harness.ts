import type { Problem } from './errors.ts';

/** These are the files of a project, or of a copy of it. Paths start at `root` and use forward slashes. */
export interface ProjectFiles {
  root: string;
  suiteDir: string;
  /** This is the path from the top of the repository to the root. It is empty, or ends in a slash. */
  prefix: string;
  /** These are the files of the project that git tracks or would track. */
  paths: string[];
  /** Those of `paths` and `outside` that have not been added to git. */
  untracked: ReadonlySet<string>;
  /** These are the same as `paths`, for the rest of the repository. Each path starts with `../`. */
  outside: string[];
  /**
   * For each file that a path stands for, lists every path that leads to that file. Git names a change by where it is
   * stored, such as a link's target or a whole submodule, and an agent may read it under another path.
   */
  aliases(path: string): string[][];
  /** Set on a copy that has the files of `project`, apart from those that `differ`. So the rest is read only once. */
  copyOf?: {
    project: ProjectFiles;
    differ: ReadonlySet<string>;
    /** passbar has edited it, so it is no commit of the project. */
    isEdited?: true;
  };
}

/** This is how the working tree differs from a base commit. */
export interface Change {
  /** These files differ, anywhere in the repository. Untracked files are included, and a rename gives both names. */
  changed: string[];
  /** Returns a file's text at the base commit, or undefined if it was not there. */
  read(path: string): Promise<string | undefined>;
}

/** These are the files that decide how an agent behaves. Selection, reuse, shards, blame and drift all ask this one object. */
export interface Harness {
  /** This is every file whose content counts, sorted. */
  files: string[];
  /** These are the project's files that the agent's globs, settings and instructions name. For a link, this is the link and not its target. */
  declared: string[];
  /** These are the agent's code, and the modules and data that the code loads. */
  loaded: string[];
  /** These imports could not be followed, so the agent may load files that are not listed here. */
  unfollowed: Problem[];
  /** Also answers for a path that does not exist, such as a module that a change deletes. */
  includes(path: string): boolean;
  /** Lists the changed files that are harness now, or that the agent loaded before the change. */
  findChanged(change: Change): Promise<string[]>;
  /** Hashes the names, contents and kinds of `files`, or of those that `keep` accepts. */
  digest(keep?: (file: string) => boolean): string;
}
