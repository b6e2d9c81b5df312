/** The id of a thread's run records which history it answers, so matching needs only the log. */
import { derivedId } from '@drover/plugin'

/** Hashes of what a client had sent when a run started. */
export interface HistoryKeys {
  /** Of the conversation, up to and including the user's newest message. */
  key: string
  /** Of the system messages. */
  system: string
}

const KEYS = /[0-9a-f]{32}-(?<key>[0-9a-f]{32})-(?<system>[0-9a-f]{8})$/

/** `name` tells the run from the thread's others for the same history. */
export function runIdOf(thread: string, name: string, { key, system }: HistoryKeys): string {
  return `${derivedId(`chat ${thread} ${name}`, thread)}-${key}-${system}`
}

/** Undefined for a run that came another way. */
export function keysOf(run = ''): HistoryKeys | undefined {
  return KEYS.exec(run)?.groups as HistoryKeys | undefined
}
