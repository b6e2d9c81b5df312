import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import { DroverError, hasCode, messageOf } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import type { BusReply } from '@drover/contracts/ingress'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { ReadOptions } from '@drover/contracts/store'
import { subjects } from '@drover/contracts/subjects'
import type { Job, SessionRecord } from '@drover/plugin/persistence'
import { stateAtTurnEnd } from '@drover/session/snapshot'
import type { Runs } from '@drover/session-store/intake/runs'

declare module '@deepseek-ai/cordis' {
  interface Context {
    replies: Replies
  }
}

export const FINISHED = 'reply/finished'
const WAITING = 'reply/waiting'

const needsPerson = (awaits: string | undefined): boolean =>
  awaits === 'approval' || awaits === 'question'

export const RUN_EVENTS = ['inbox/added', 'run/finished', 'session/forked'] as const

/** Brings the set of open runs up to date with these events. */
export function openRunsIn(events: readonly SessionEvent[], open: Set<string>): void {
  for (const event of events) {
    if (event.type === 'inbox/added' && event.data.run) open.add(event.data.run)
    if (event.type === 'run/finished') open.delete(event.data.id)
    if (event.type === 'session/forked') open.clear()
  }
}

/** Publishes replies to the reply stream. */
export class Replies {
  readonly #bus: Bus
  readonly #runs: Runs

  constructor(bus: Bus, runs: Runs) {
    this.#bus = bus
    this.#runs = runs
  }

  /** Resolves once the stream has stored the reply. An oversized outcome is sent as a reference. */
  async send(tenant: string, reply: BusReply): Promise<void> {
    let bytes = Buffer.from(JSON.stringify(reply))
    if (reply.status === 'finished' && bytes.length > this.#bus.connection.maxPayload) {
      const { status, id, session, reason, usage } = reply
      bytes = Buffer.from(
        JSON.stringify({
          status,
          id,
          session,
          reason,
          usage,
          ref: `/v1/runs/${id}`,
        } satisfies BusReply),
      )
    }
    try {
      await (await this.#bus.jetStream())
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
    if (now.status !== 'accepted' && now.status !== status.status)
      await this.announce(session, now as BusReply)
  }
}

export const inject = ['bus', 'persistence', 'jobs', 'runs']

/** Publishes the `waiting` and `finished` replies of every session that has had a run from NATS. */
export function apply(ctx: Context): void {
  const { persistence, jobs, runs } = ctx
  const replies = new Replies(ctx.bus, runs)
  ctx.provide('replies', replies)

  ctx.on('store/before-commit', (events, session, _operation, { replies: wanted }) => {
    // For a subagent, the job checks whether the root session wants replies: that needs a read.
    if (!wanted && !session.parent) return undefined
    return events.flatMap((event): Job | [] => {
      if (event.type === 'run/finished')
        return wanted ? { kind: FINISHED, payload: event.data.id } : []
      const asks =
        event.type === 'approval/asked' ||
        (event.type === 'tool/parked' && needsPerson(event.data.kind))
      return asks ? { kind: WAITING } : []
    })
  })

  async function openRuns({ info, ledger }: SessionRecord): Promise<Set<string>> {
    async function read(range: ReadOptions): Promise<SessionEvent[]> {
      const pages: SessionEvent[][] = []
      for (let after: number | null = range.after ?? 0; after !== null; ) {
        const page = await persistence.read(info, { ...range, after })
        pages.push(JSON.parse(page.json))
        after = page.next as number | null
      }
      return pages.flat()
    }
    const start = ledger.ended ? await stateAtTurnEnd(ledger.ended, read) : undefined
    const open = new Set(start?.inbox.flatMap(({ run }) => run ?? []))
    openRunsIn(await read({ after: start?.head, types: [...RUN_EVENTS] }), open)
    return open
  }

  /** Skips deleted sessions, because erasure sends their replies. */
  function handle(
    kind: string,
    reply: (record: SessionRecord, payload: unknown) => Promise<void>,
  ): void {
    ctx.effect(() =>
      jobs.handle(kind, async ({ uid, payload }) => {
        const record = await persistence.load(uid)
        if (record)
          await reply(record, payload).catch(
            (error) => hasCode(error, 'RUN_NOT_FOUND') || Promise.reject(error),
          )
      }),
    )
  }

  handle(FINISHED, async ({ info }, id) =>
    replies.send(info.tenant, (await runs.status(info, id as string)) as BusReply),
  )

  handle(WAITING, async (asker) => {
    if (!asker.ledger.calls.some(({ awaits }) => needsPerson(awaits))) return
    let root: SessionRecord | undefined = asker
    while (root?.info.parent) root = await persistence.load(root.info.parent.uid)
    if (!root?.ledger.replies) return
    for (const id of await openRuns(root))
      await replies.announce(root.info, { status: 'waiting', id, session: root.info.id })
  })
}
