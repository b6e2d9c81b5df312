import { DroverError, hasCode } from '@drover/contracts/errors'
import { ImportSession, ListBlobs } from '@drover/contracts/forks'
import { agentRefOf } from '@drover/contracts/sessions'
import type { Context } from '@drover/plugin'
import { receipt } from '@drover/plugin/store'
import { closingEvents, readArchive } from './archive.ts'

export const inject = ['rpc', 'persistence', 'intake']

/** Creates a session from an export, and lists the blobs that an export must include. */
export function apply(ctx: Context): void {
  const { persistence, intake } = ctx

  ctx.rpc.serve(ImportSession, async ({ caller, key, text, ...asked }) => {
    const { created, events, blobs } = readArchive(text)
    const { id = created.session, agent = agentRefOf(created.data) } = asked
    // A file cannot choose an owner. Nor can it bind the session to a directory, to another session
    // or to another owner's workspace.
    const { workspace, metadata, tools } = created.data
    const origin = await intake.originOf(caller, {
      agent,
      metadata,
      tools,
      workspace: workspace.kind === 'named' ? workspace.name : undefined,
    })
    try {
      await intake.submit({
        caller,
        id,
        create: { when: 'must', origin, history: { events: [created, ...events], blobs } },
        events: closingEvents(events),
        receipts: [receipt(`key ${key}`, ['import', id, agent, text])],
      })
    } catch (error) {
      if (!hasCode(error, 'SESSION_EXISTS')) throw error
      throw new DroverError(
        'SESSION_EXISTS',
        `there is already a session "${id}". Name another with ?id=`,
      )
    }
    return { id }
  })

  ctx.rpc.serve(ListBlobs, (session) => persistence.listBlobs(session))
}
