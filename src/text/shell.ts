const heredoc = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n(.*?)^[ \t]*\2$/gms;
const substitution = /\$\(((?:[^()]|\([^()]*\))*)\)|`([^`]*)`/g;
const token = /#[^\n]*|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|[^\s'"\\;&|()`])+|[;&|()`\n]/gs;

/** These programs run the command that follows their own options. */
const wrapper = /^(sudo|env|time|timeout|nice|nohup|exec|command|xargs|npx)$/;
const beforeProgram = /^(\w+=.*|\d*[<>].*|-.*|\d+[smh]?|[!{]|if|then|elif|else|do|while|until)$/s;
const optionWithValue = /^-[ugI]$/;

/** Code in code is followed only this far, so that no line can use up the stack. */
const deepestNesting = 8;

const unquote = (word: string) =>
  word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single, double, escaped) => single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped,
  );

const listTokens = (code: string): string[] =>
  (code.replaceAll('\\\n', '').match(token) ?? []).filter((word) => !word.startsWith('#'));

/** Splits shell code at its operators, and each part into words. */
export function splitAtOperators(code: string): string[][] {
  const parts: string[][] = [[]];
  for (const word of listTokens(code)) {
    if (/^[;&|()`\n]$/.test(word)) parts.push([]);
    else parts.at(-1)?.push(unquote(word));
  }
  return parts.filter((words) => words.length > 0);
}

/** `sudo -u ann git push` runs both `sudo` and `git`. */
function listStarted(words: string[]): string[][] {
  const programs = words.flatMap((word, index) =>
    beforeProgram.test(word) || optionWithValue.test(words[index - 1] ?? '') ? [] : index,
  );
  const last = programs.findIndex((index) => !wrapper.test(words[index] ?? ''));
  return programs
    .slice(0, last < 0 ? deepestNesting : Math.min(last + 1, deepestNesting))
    .map((index) => words.slice(index));
}

/** Lists the shell code that a command is given to run. */
function listScripts([program = '', ...args]: string[], heredocs: string[]): string[] {
  if (program === 'eval') return [args.join(' ')];
  if (!/(^|\/)(ba|z|da)?sh$/.test(program)) return [];
  const inline = args.filter((_, index) => /^-\w*c$/.test(args[index - 1] ?? ''));
  return args.every((arg) => arg.startsWith('-')) ? heredocs : inline;
}

/**
 * Lists the commands in a line of shell, each as its words, from the program's name on. Text in quotes or in a here
 * document is not a command, unless it is given to a shell or substituted. Nothing is expanded.
 */
export function splitCommands(line: string, depth = 0): string[][] {
  if (depth > deepestNesting) return [];
  const heredocs = [...line.matchAll(heredoc)].map(([, , , , body = '']) => body);
  const code = line.replace(heredoc, '$3');
  const commands = splitAtOperators(code).flatMap(listStarted);
  const substituted = listTokens(code)
    .filter((word) => word.includes('"'))
    .flatMap((word) => [...word.matchAll(substitution)].map(([, inner, old]) => inner ?? old ?? ''));
  const nested = new Set([...substituted, ...commands.flatMap((words) => listScripts(words, heredocs))]);
  return [...commands, ...[...nested].flatMap((script) => splitCommands(script, depth + 1))];
}

export const quoteForShell = (word: string) =>
  /^[\w./+,=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
