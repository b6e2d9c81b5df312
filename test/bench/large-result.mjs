/** About 100 KB, as from a build or a search. */
export const largeResult = (text) =>
  Array.from({ length: 4000 }, (_, line) => `${text} line of output ${line}`).join('\n')
