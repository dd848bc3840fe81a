/**
 * Bundled in place of `when-exit`, with which `atomically` removes its temporary files. The real one kills the
 * process on SIGINT and SIGTERM, before a partial report can be written, and would do so in library users' programs.
 */
export default function whenExit(cleanUp: () => void): void {
  process.once('exit', cleanUp);
}
