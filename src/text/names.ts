/** Makes an id or a file name of the first words of a text. */
export const slugify = (text: string): string =>
  [
    ...(
      text
        .normalize()
        .toLowerCase()
        .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['case']
    )
      .slice(0, 6)
      .join('-'),
  ]
    .slice(0, 48)
    .join('');

export function findFreeName(stem: string, taken: (name: string) => boolean): string {
  let name = stem;
  for (let number = 2; taken(name); number++) name = `${stem}-${number}`;
  return name;
}
