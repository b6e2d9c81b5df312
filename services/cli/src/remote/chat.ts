import { randomBytes } from 'node:crypto'
import { createInterface } from 'node:readline'
import { DroverError } from '@drover/contracts/errors'
import { Person } from '../run/person.ts'
import { asDroverError, type Remote } from './connect.ts'
import { showRun } from './turn.ts'

export async function chat(
  remote: Remote,
  { agent }: { agent?: string },
  session = randomBytes(5).toString('hex'),
): Promise<void> {
  const { drover } = remote
  const { stdin, stderr } = process
  const page = async <Item>(items: Promise<Item[]>) => ({ items: await items.catch(asDroverError), next: null })
  const person = new Person(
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

  /** On a terminal the prompt lets go of stdin between messages, so that the turn can ask for approvals. */
  async function* messages(): AsyncGenerator<string> {
    if (!stdin.isTTY) return yield* createInterface({ input: stdin })
    const history: string[] = []
    for (;;) {
      const lines = createInterface({ input: stdin, output: stderr, history })
      const line = await new Promise<string | undefined>((resolve) =>
        lines.once('close', () => resolve(undefined)).question('\n> ', resolve),
      )
      lines.close()
      if (line === undefined) return
      yield line
    }
  }

  console.error(`Session ${session}. Ctrl-C stops a turn, and Ctrl-D leaves.`)
  for await (const content of messages()) {
    if (!content.trim()) continue
    const over = new AbortController()
    const cancel = (): void => void drover.session(session).cancel().catch(console.error)
    try {
      await showRun(remote, { content, session, agent }, () => {
        process.once('SIGINT', cancel)
        // Without a terminal, approvals are left to whoever else may give them.
        if (stdin.isTTY)
          person
            .attend(session, over.signal)
            .catch((error) => error instanceof DroverError && console.error(`drover: ${error.message}`))
      })
    } finally {
      over.abort()
      process.off('SIGINT', cancel)
    }
  }
}
