import { type Environment, mapLeaves } from '@drover/kernel/variables'

const MASK = '********'
const SECRET_NAME =
  /key|secret|token|pass(w|phrase|$)|pwd|credential|auth|bearer|cookie|signature|dsn|^headers$|^env$/i
/** Names that match SECRET_NAME but hold counts or paths. */
const HARMLESS_NAME = /tokens|(file|path|dir)$/i
const VARIABLE_ONLY = /^(\w+ )?\$\{\w+\}$/

const isSecretName = (name: PropertyKey): boolean =>
  SECRET_NAME.test(String(name)) && !HARMLESS_NAME.test(String(name))

function maskText(text: string, secrets: readonly string[]): string {
  return secrets
    .reduce((masked, secret) => masked.replaceAll(secret, MASK), text)
    .replace(/(:\/\/(?:[^\s/:@]*:)?)[^\s/]+@/g, (match, start) =>
      /\$\{\w+\}@$/.test(match) ? match : `${start}${MASK}@`,
    )
    .replace(/(?<![\w-])([\w-]+)=(?!\$\{)[^\s&;]+/g, (match, name) =>
      isSecretName(name) ? `${name}=${MASK}` : match,
    )
    .replace(/(?<=:\/\/\S{1,2000}[?&][\w.-]{1,100}=)(?!\$\{)[^\s&#]+/g, MASK)
    .replace(/\b(Bearer |sk-|whsec_|gh[pos]_|xox[bp]-)[\w+/=.-]{8,}/g, MASK)
}

/**
 * Returns a config with its secrets masked. It recognises them by name and by common formats. A
 * `${NAME}` reference is left unchanged.
 */
export function masked(config: unknown, env: Environment): unknown {
  const secrets = Object.entries(env).flatMap(([name, value]) =>
    /KEY$|SECRET|TOKEN$|PASSWORD/.test(name) && value && value.length >= 8 ? [value] : [],
  )
  let previous: unknown
  return mapLeaves(config, (leaf, path) => {
    const followsFlag =
      typeof path.at(-1) === 'number' &&
      /^-[\w-]+$/.test(String(previous)) &&
      isSecretName(String(previous))
    previous = leaf
    if (typeof leaf !== 'string' && typeof leaf !== 'number') return leaf
    if (VARIABLE_ONLY.test(String(leaf))) return leaf
    if (followsFlag || path.some(isSecretName)) return MASK
    return typeof leaf === 'string' ? maskText(leaf, secrets) : leaf
  })
}
