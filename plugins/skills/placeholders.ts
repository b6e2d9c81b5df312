import type { SkillFile } from './skill-file.ts'

const PLACEHOLDER = /\$\{(\w+)\}|(\\?)\$(?:ARGUMENTS\[(\d+)\]|(\d+)\b|([a-z_]\w*))/gi
const WORD = /"([^"]*)"|'([^']*)'|\S+/g
/** A body that repeats `$ARGUMENTS` stops growing at this many added characters. */
const MAX_GROWTH = 64 * 1024

/**
 * Fills in a skill's body as Claude Code does: `${NAME}` from `variables`, and `$ARGUMENTS`,
 * `$ARGUMENTS[0]`, `$0` and named parameters from `given`. Anything else stays as it is.
 */
export function fillIn(
  { body, parameters }: Pick<SkillFile, 'body' | 'parameters'>,
  given: string,
  variables: ReadonlyMap<string, string>,
): string {
  const words = [...given.matchAll(WORD)].map(([word, double, single]) => double ?? single ?? word)
  const named = new Map(parameters.map((name, index) => [name, words[index] ?? '']))
  named.set('ARGUMENTS', given)
  let [growth, isUsed] = [0, false]
  const text = body.replace(PLACEHOLDER, (all, variable, backslash, index, digits, name) => {
    const argument = name ? named.get(name) : words[index ?? digits]
    const value = variable ? variables.get(variable) : argument
    if (backslash) return value === undefined ? all : all.slice(1)
    growth += value?.length ?? 0
    if (value === undefined || growth > MAX_GROWTH) return all
    isUsed ||= !variable
    return value
  })
  return given && !isUsed ? `${text}\n\nARGUMENTS: ${given}` : text
}
