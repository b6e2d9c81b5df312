import { EXPECTED_WAITS, type Wait } from '@drover/contracts/waiting'

const quoted = (name: string | undefined): string => (name ? ` “${name}”` : '')

/** What the built-in tools park their calls for. */
const ANSWERS = new Map([
  ['question', 'an answer to a question'],
  ['subagent', 'a subagent'],
  ['call', 'the caller to run a tool'],
  ['sleep', 'the end of a sleep'],
])

const WORDS: Record<Wait['kind'], (name: string | undefined) => string> = {
  admission: () => 'admission: too many turns are running',
  loop: () => 'an agent loop',
  agent: (name) => `a replica that has the agent${quoted(name)}`,
  gateway: () => 'a model gateway',
  model: (name) => `the model${quoted(name)}`,
  retry: () => 'the next attempt at a model request',
  hook: (name) => `the hook${quoted(name)}`,
  store: () => 'the session store',
  pool: (name) => `the pool${quoted(name)} to start`,
  worker: (name) => `a worker of the pool${quoted(name)}`,
  tool: () => 'a tool to finish',
  approval: () => 'an approval',
  answer: (name) => ANSWERS.get(name ?? '') ?? `an answer of the kind${quoted(name)}`,
}

/** The words that follow "Waiting for". */
export function describeWait({ kind, name }: Wait): string {
  return WORDS[kind](name)
}

/** Whether an operator may have to act, if the wait goes on. */
export function isFault({ kind }: Wait): boolean {
  return !EXPECTED_WAITS.includes(kind)
}
