const heredoc = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n.*?^\s*\2$/gms;
const substitution = /\$\(((?:[^()]|\([^()]*\))*)\)|`([^`]*)`/g;
const token = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|[^\s'"\\;&|()`])+|[;&|()`\n]/gs;

/** These only start the command that follows them. */
const prefix =
  /^(\w+=.*|-.*|\d+[smh]?|[!{]|if|then|elif|else|do|while|until|sudo|env|time|timeout|nohup|exec|command|xargs)$/s;

const unquote = (word: string) =>
  word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single, double, escaped) => single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped,
  );

/**
 * Lists the commands in a line of shell, each as its words, from the program's name on. Text in quotes is not a
 * command, unless it is given to `sh -c` or substituted. Nothing is expanded.
 */
export function splitCommands(line: string): string[][] {
  const groups: string[][] = [[]];
  const nested: string[] = [];
  for (const [word] of line.replace(heredoc, '$3').replaceAll('\\\n', '').matchAll(token)) {
    if (/^[;&|()`\n]$/.test(word)) groups.push([]);
    else groups.at(-1)?.push(unquote(word));
    if (word.includes('"'))
      nested.push(...[...word.matchAll(substitution)].map(([, inner, old]) => inner ?? old ?? ''));
  }
  const commands = groups.flatMap((words) => {
    const start = words.findIndex((word) => !prefix.test(word));
    return start < 0 || words[start]?.startsWith('#') ? [] : [words.slice(start)];
  });
  for (const [program = '', ...args] of commands) {
    if (/(^|\/)(ba|z|da)?sh$/.test(program))
      nested.push(...args.filter((_, index) => /^-\w*c$/.test(args[index - 1] ?? '')));
    if (program === 'eval') nested.push(args.join(' '));
  }
  return [...commands, ...nested.flatMap(splitCommands)];
}

export const quoteForShell = (word: string) =>
  /^[\w./+,=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
