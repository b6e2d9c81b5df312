import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { DroverError } from '@drover/contracts/errors'
import { Progress } from '../progress.ts'
import { Prompter } from '../prompter.ts'
import { asDroverError, type Remote } from './connect.ts'
import { showRun } from './turn.ts'

/** Lines that arrive closer together than this count as one paste. */
const PASTE_MS = 30

/**
 * Yields typed messages. A paste is one message. The prompt releases stdin between messages, so
 * that the turn can ask for approvals.
 */
async function* typedMessages(): AsyncGenerator<string> {
  const history: string[] = []
  for (;;) {
    const prompt = createInterface({ input: process.stdin, output: process.stderr, history })
    const lines: string[] = []
    let pasting: NodeJS.Timeout | undefined
    prompt.on('line', (line) => {
      lines.push(line)
      clearTimeout(pasting)
      pasting = setTimeout(() => prompt.close(), PASTE_MS)
    })
    console.error()
    prompt.prompt()
    await once(prompt, 'close')
    if (lines.length === 0 || prompt.line) console.error()
    if (lines.length === 0) return
    yield [...lines, prompt.line].join('\n').trimEnd()
  }
}

export async function chat(
  remote: Remote,
  { agent }: { agent?: string },
  session = randomBytes(5).toString('hex'),
): Promise<void> {
  const { drover } = remote
  const { stdin, stdout, stderr } = process
  const handle = drover.session(session)
  // Without a terminal, this command does not prompt, and another approver must decide.
  const present = stdin.isTTY && stderr.isTTY
  const page = async <Item>(items: Promise<Item[]>) => ({
    items: await items.catch(asDroverError),
    next: null,
  })
  const prompter = new Prompter(
    {
      approvals: {
        list: () => page(drover.approvals({ session })),
        decide: (id, decision) => drover.decide(id, decision).catch(asDroverError),
      },
      questions: {
        list: () => page(drover.questions({ session })),
        answer: (id, answers) => drover.answer(id, answers).catch(asDroverError),
      },
    },
    await drover.me(),
  )

  /**
   * While `work` runs, Ctrl-C cancels the turn, and the user is prompted for approvals and answers.
   */
  async function attended(work: (begin: () => void) => Promise<unknown>): Promise<void> {
    const over = new AbortController()
    const cancel = (): void => void handle.cancel().catch(console.error)
    let attending: Promise<unknown> | undefined
    try {
      await work(() => {
        process.once('SIGINT', cancel)
        if (present)
          attending = prompter
            .attend(session, over.signal)
            .catch(
              (error) => error instanceof DroverError && console.error(`drover: ${error.message}`),
            )
      })
    } finally {
      over.abort()
      process.off('SIGINT', cancel)
      // Closing an open question pauses stdin. That must happen before the next prompt reads it.
      await attending
    }
  }

  console.error(`Session ${session}. Ctrl-C stops a turn, and Ctrl-D leaves.`)
  const found = await handle.get().catch((error) => {
    if (error.code !== 'SESSION_NOT_FOUND') throw error
  })
  if (present && found?.state === 'waiting')
    await attended(async (begin) => {
      begin()
      const progress = new Progress({ text: stdout, notes: stderr })
      for await (const batch of handle.follow({ after: found.head })) {
        for (const item of batch) progress.apply(item)
        if (batch.some(({ type }) => type === 'turn/end')) return progress.finish()
      }
    })
  for await (const content of stdin.isTTY ? typedMessages() : createInterface({ input: stdin }))
    if (content.trim())
      await attended((accepted) =>
        showRun(remote, { content, session, agent }, { accepted, attended: present }),
      )
}
