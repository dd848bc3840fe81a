/** The commit that a change is measured against. Paths are relative to the project root, with forward slashes. */
export interface Base {
  commit: string;
  /** What differs between the commit and the working tree, untracked files included. A rename gives both names. */
  changed: string[];
  /** A file's text at the commit, or undefined when it was not there. */
  read(path: string): Promise<string | undefined>;
}
