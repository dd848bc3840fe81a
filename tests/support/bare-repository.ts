import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { runGit } from './git.ts';

const folderMode = '40000';
const types = { [folderMode]: 'tree', 160000: 'commit' };

/**
 * A bare clone of `repo`, which real git pushes to and fetches from. Its refs and loose objects are read and written
 * here as files (gitrepository-layout), because a git process for each request took most of a test's time.
 */
export function bareClone(repo, dir) {
  repo.git('clone', '-q', '--bare', '.', dir);
  const settings = '[uploadpack]\nallowAnySHA1InWant\n[receive]\nunpackLimit = 1000000\nautogc = false\n';
  appendFileSync(join(dir, 'config'), settings);

  const objectFile = (sha) => `objects/${sha.slice(0, 2)}/${sha.slice(2)}`;
  const read = (file) => readFileSync(join(dir, file));
  const isFile = (file) => existsSync(join(dir, file)) && statSync(join(dir, file)).isFile();
  function write(file, content) {
    mkdirSync(dirname(join(dir, file)), { recursive: true });
    writeFileSync(join(dir, file), content);
  }

  /** The id that a branch, a full ref or an id names, if there is one. */
  function find(name) {
    if (/^[0-9a-f]{40}$/.test(name)) return isFile(objectFile(name)) ? name : undefined;
    const ref = name.startsWith('refs/') ? name : `refs/heads/${name}`;
    if (isFile(ref)) return String(read(ref)).trim();
    const packed = String(read('packed-refs')).split('\n');
    return packed.find((line) => line.slice(41) === ref)?.slice(0, 40);
  }

  function readObject(sha) {
    const object = inflateSync(read(objectFile(sha)));
    return object.subarray(object.indexOf(0) + 1);
  }

  function writeObject(type, content) {
    const object = Buffer.concat([Buffer.from(`${type} ${Buffer.byteLength(content)}\0`), Buffer.from(content)]);
    const sha = createHash('sha1').update(object).digest('hex');
    if (!isFile(objectFile(sha))) write(objectFile(sha), deflateSync(object));
    return sha;
  }

  /** The tree of a commit. A tree stands for itself. */
  const findTree = (sha) => /^tree (\w+)/.exec(readObject(sha))?.[1] ?? sha;

  function readTree(sha) {
    const entries = readObject(findTree(sha)).toString('latin1');
    return [...entries.matchAll(/(\d+) (.*?)\0(.{20})/gs)].map(([, mode, name, id]) => ({
      mode,
      type: types[mode] ?? 'blob',
      path: Buffer.from(name, 'latin1').toString(),
      sha: Buffer.from(id, 'latin1').toString('hex'),
    }));
  }

  const listTree = (sha, folder = '') =>
    readTree(sha).flatMap((entry) => {
      const path = folder + entry.path;
      return [{ ...entry, path }, ...(entry.type === 'tree' ? listTree(entry.sha, `${path}/`) : [])];
    });

  /** Writes the tree that has this file too. */
  function addFile(tree, { path, mode, content }) {
    const [name, ...below] = path.split('/');
    const entries = tree ? readTree(tree) : [];
    const inner = entries.find((entry) => entry.path === name)?.sha;
    const added = below.length
      ? { mode: folderMode, path: name, sha: addFile(inner, { path: below.join('/'), mode, content }) }
      : { mode, path: name, sha: writeObject('blob', content) };
    const sortKey = (entry) => Buffer.from(entry.path + (entry.mode === folderMode ? '/' : ''));
    const parts = [...entries.filter((entry) => entry.path !== name), added]
      .sort((a, b) => Buffer.compare(sortKey(a), sortKey(b)))
      .flatMap((entry) => [Buffer.from(`${entry.mode} ${entry.path}\0`), Buffer.from(entry.sha, 'hex')]);
    return writeObject('tree', Buffer.concat(parts));
  }

  function writeCommit({ tree, parents, message }) {
    const who = `test <test@example.com> ${Math.floor(Date.now() / 1000)} +0000`;
    const header = [`tree ${tree}`, ...parents.map((sha) => `parent ${sha}`), `author ${who}`, `committer ${who}`];
    return writeObject('commit', `${header.join('\n')}\n\n${message}\n`);
  }

  return {
    git: (...args) => runGit(dir, dir, [args]),
    find,
    findTree,
    findFile: (name, path) => find(name) && listTree(find(name)).find((entry) => entry.path === path)?.sha,
    listTree,
    readObject,
    addFile,
    writeCommit,
    setRef: (ref, sha) => write(ref, `${sha}\n`),
  };
}
