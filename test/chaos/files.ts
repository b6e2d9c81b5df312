/**
 * Turns that change files, and what must be true of those files. Each command appends a line that
 * no other has and prints the whole file, so the log says exactly what the file must hold.
 */
import type { Event, Violation } from './invariants.ts'

export const FILE = 'lines.txt'

/** A call that lingers after its change, which is when a fault hurts most. */
export const appendCall = (line: string, lingerMs: number): [string, object] => [
  'bash',
  {
    command: `echo ${line} >> ${FILE}; sleep ${lingerMs / 1000}; cat ${FILE}`,
    description: line,
  },
]

export interface WorkspaceEvidence {
  /** The sessions that share the workspace. */
  sessions: readonly string[]
  /** The content of `FILE`, as `api` serves it. */
  text: string
  /** The uploads that were acknowledged, and whether each is still there. */
  uploads: readonly { path: string; intact: boolean }[]
}

export function checkFiles(
  logs: ReadonlyMap<string, readonly Event[]>,
  { sessions, text, uploads }: WorkspaceEvidence,
): Violation[] {
  const violations: Violation[] = []
  const report = (session: string | undefined, message: string) =>
    void violations.push({ invariant: 'files', session, message })
  const lines = Map.groupBy(text.split('\n').filter(Boolean), (line) => line)
  for (const session of sessions) {
    const log = logs.get(session) ?? []
    const results = log.flatMap(({ type, data }) => (type === 'tool/result' ? [data] : []))
    const calls = log.flatMap(({ type, data }) =>
      type === 'assistant/message' ? data.toolCalls : [],
    )
    for (const { callId, arguments: args } of calls.filter(({ name }) => name === 'bash')) {
      const line = JSON.parse(args).description
      const times = lines.get(line)?.length ?? 0
      lines.delete(line)
      const result = results.find((result) => result.callId === callId)
      // A command with no network is run again after any fault, so it has no reason to fail.
      if (!result || result.isError) report(session, `${line} ended with ${result?.content}`)
      else if (times !== 1) report(session, `${line} is in the file ${times} times`)
      else if (!text.startsWith(result.content) || !result.content.endsWith(`${line}\n`))
        report(session, `${line} saw a file that was not the last committed one`)
    }
  }
  for (const line of lines.keys()) report(sessions[0], `no call in the log wrote ${line}`)
  for (const { path, intact } of uploads)
    if (!intact) report(sessions[0], `the upload ${path} was accepted, and is lost`)
  return violations
}
