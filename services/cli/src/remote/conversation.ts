import type { SessionEvent } from '@drover/client'
import { textOf } from '@drover/contracts/content'
import { DroverError, hasCode } from '@drover/contracts/errors'
import type { Delta } from '@drover/contracts/live'
import type { InboxMode } from '@drover/contracts/runs'
import type { SessionSummary } from '@drover/contracts/sessions'
import { escapeInvisible, plain } from '../format.ts'
import { Progress } from '../progress.ts'
import { readTask } from '../run/task.ts'
import type { Remote } from './connect.ts'
import { showRun, WaitingHints } from './turn.ts'

/** What has stopped waiting by the seq `head` gets no hint on how to answer it. */
async function printLog(
  { json }: Remote,
  { id, head }: SessionSummary,
  batches: AsyncIterable<(SessionEvent | Delta)[]>,
): Promise<void> {
  const { stdout } = process
  const progress = new Progress({ text: stdout, notes: stdout })
  const hints = new WaitingHints(id)
  for await (const batch of batches) {
    if (json)
      stdout.write(batch.map((item) => ('seq' in item ? `${JSON.stringify(item)}\n` : '')).join(''))
    for (const item of json ? [] : batch) {
      progress.apply(item)
      if (item.type === 'user/message' && !item.data.source)
        stdout.write(`\n${plain(textOf(item.data.content)).replace(/^/gm, '> ')}\n`)
      if (item.type === 'approval/decided')
        stdout.write(item.data.decision === 'allow' ? '  Allowed.\n' : '  Denied.\n')
      if (item.type === 'approval/decided' && item.data.arguments)
        stdout.write(`  Edited to ${escapeInvisible(item.data.arguments)}\n`)
      if (item.type === 'turn/end' && item.data.reason !== 'completed')
        stdout.write(plain(`! ${item.data.reason} ${item.data.error?.message ?? ''}\n`))
      hints.apply(item)
      if ('seq' in item && item.seq >= head) stdout.write(hints.take())
    }
  }
}

export async function show(remote: Remote, _: object, id: string): Promise<void> {
  const session = remote.drover.session(id)
  const summary = await session.get()
  if (remote.json)
    return remote.print({ ...summary, events: (await Array.fromAsync(session.pages())).flat() }, '')
  const waits = summary.waitingFor
    .map(({ kind, name }) => `\nWaiting for: ${kind}${name ? ` ${name}` : ''}`)
    .join('')
  remote.print(
    summary,
    `${id}: ${summary.state}, agent ${summary.agent}, ${summary.head} events${waits}`,
  )
  await printLog(remote, summary, session.pages())
}

export async function tail(
  remote: Remote,
  { after }: { after?: number },
  id: string,
): Promise<void> {
  const session = remote.drover.session(id)
  const summary = await session.get()
  await printLog(remote, summary, session.follow({ after: after ?? summary.head }))
}

export async function send(
  remote: Remote,
  { agent, mode, wait }: { agent?: string; mode: InboxMode; wait: boolean },
  session: string,
  words: string[],
): Promise<void> {
  const { drover, print } = remote
  const content = await readTask(words).catch((error) => {
    if (!hasCode(error, 'INVALID_REQUEST')) throw error
    throw new DroverError(
      'INVALID_REQUEST',
      'give a session and then a message, as in: drover send my-session "Hello"',
    )
  })
  if (mode !== 'followup')
    return print(await drover.session(session).send(content, { mode }), 'Accepted.')
  if (wait) {
    if ((await showRun(remote, { content, session, agent })).reason !== 'completed')
      process.exitCode = 1
    return
  }
  const run = await drover.start({ content, session, agent })
  print(run, run.id)
}
