import { needsPerson } from '@drover/contracts/approvals'
import { CALL } from '@drover/contracts/calls'
import { DroverError, hasCode, messageOf } from '@drover/contracts/errors'
import { type BusReply, REPLY_JOBS } from '@drover/contracts/ingress'
import type { SessionInfo } from '@drover/contracts/sessions'
import { subjects } from '@drover/contracts/subjects'
import type { Context, EventType, Nats } from '@drover/plugin'
import {
  type Job,
  type Runs,
  readEvents,
  type SessionJob,
  type SessionRecord,
} from '@drover/plugin/store'
import { openRunsIn, RUN_EVENTS } from '@drover/session/open-runs'
import { type ReadRange, stateAtTurnEnd } from '@drover/session/snapshot'

/** The reply with a reference in place of its large fields. */
function shortened(reply: BusReply): BusReply {
  const ref = `/v1/runs/${reply.id}`
  if (reply.status === 'waiting') return { ...reply, calls: undefined, ref }
  if (reply.status !== 'finished') return reply
  const { status, id, session, reason, usage } = reply
  return { status, id, session, reason, usage, ref }
}

const summaryOf = ({ status, calls }: { status: string; calls?: { id: string }[] }): string =>
  [status, ...(calls ?? []).map(({ id }) => id)].join()

const needsReply = (kind: string | undefined): boolean => kind === CALL || needsPerson(kind)

/** Publishes replies to the reply stream. */
export class Replies {
  readonly #nats: Nats
  readonly #runs: Runs

  constructor(nats: Nats, runs: Runs) {
    this.#nats = nats
    this.#runs = runs
  }

  /** Resolves once the stream has stored the reply. An oversized one is sent as a reference. */
  async send(tenant: string, reply: BusReply): Promise<void> {
    let bytes = Buffer.from(JSON.stringify(reply))
    if (bytes.length > this.#nats.maxPayload) bytes = Buffer.from(JSON.stringify(shortened(reply)))
    try {
      await (await this.#nats.jetStream())
        .jetstream()
        .publish(subjects.reply(tenant, reply.id), bytes)
    } catch (error) {
      throw new DroverError('UNAVAILABLE', `a reply could not be published: ${messageOf(error)}`)
    }
  }

  /**
   * Sends a run's status, and sends it again if it has changed meanwhile. The last reply on a
   * subject must be the current status.
   */
  async announce(session: SessionInfo, status: BusReply): Promise<void> {
    await this.send(session.tenant, status)
    if (status.status === 'finished') return
    const now = await this.#runs.status(session, status.id)
    if (now.status !== 'accepted' && summaryOf(now) !== summaryOf(status))
      await this.announce(session, now as BusReply)
  }
}

export const inject = ['nats', 'persistence', 'jobs', 'runs']

/** Publishes the `waiting` and `finished` replies of every session that has had a run from NATS. */
export function apply(ctx: Context): void {
  const { persistence, jobs, runs } = ctx
  const replies = new Replies(ctx.nats, runs)
  ctx.provide('replies', replies)

  ctx.on('store/before-commit', (events, session, _operation, { replies: wanted }) => {
    // For a subagent, the job checks whether the root session wants replies: that needs a read.
    if (!wanted && !session.parent) return undefined
    return events.flatMap((event): Job | [] => {
      if (event.type === 'run/finished')
        return wanted ? { kind: REPLY_JOBS.finished, payload: event.data.id } : []
      const asks =
        event.type === 'approval/asked' ||
        (event.type === 'tool/parked' && needsReply(event.data.kind))
      return asks ? { kind: REPLY_JOBS.waiting } : []
    })
  })

  /** The ids of the session's unfinished runs. It starts from the last turn's snapshot. */
  async function openRuns({ info, ledger }: SessionRecord): Promise<Set<string>> {
    const read: ReadRange = ({ types, ...range }) =>
      Array.fromAsync(readEvents(persistence, info, { ...range, types: types as EventType[] }))
    const start = ledger.ended ? await stateAtTurnEnd(ledger.ended, read) : undefined
    const open = new Set(start?.inbox.flatMap(({ run }) => run ?? []))
    const since = readEvents(persistence, info, { after: start?.head, types: RUN_EVENTS })
    openRunsIn(await Array.fromAsync(since), open)
    return open
  }

  /** Skips deleted sessions, because erasure sends their replies. */
  function handle(
    kind: string,
    reply: (record: SessionRecord, payload: unknown) => Promise<void>,
  ): void {
    ctx.effect(() =>
      jobs.handle(kind, async ({ uid, payload }: SessionJob) => {
        const record = await persistence.load(uid)
        if (record)
          await reply(record, payload).catch(
            (error) => hasCode(error, 'RUN_NOT_FOUND') || Promise.reject(error),
          )
      }),
    )
  }

  handle(REPLY_JOBS.finished, async ({ info }, id) =>
    replies.send(info.tenant, (await runs.status(info, id as string)) as BusReply),
  )

  handle(REPLY_JOBS.waiting, async (asker) => {
    if (!asker.ledger.calls.some(({ awaits }) => needsReply(awaits))) return
    let root: SessionRecord | undefined = asker
    while (root?.info.parent) root = await persistence.load(root.info.parent.uid)
    if (!root?.ledger.replies) return
    for (const id of await openRuns(root)) {
      const status = await runs.status(root.info, id)
      if (status.status === 'waiting') await replies.announce(root.info, status as BusReply)
    }
  })
}
