import { setTimeout as sleep } from 'node:timers/promises'
import type { JobEnding } from '@drover/contracts/background-jobs'
import { hasCode, messageOf } from '@drover/contracts/errors'
import { refOf } from '@drover/contracts/sessions'
import type { Confined, Context, KeptWorkspace, ToolInvocation } from '@drover/plugin'
import { EndJob, type JobEnd } from '../methods.ts'
import type { Config } from './config.ts'
import { OverlappingReview } from './overlap.ts'
import { Unread } from './unread.ts'

const MAX_CLASHES = 20
/** Lines that follow each other this closely may be one secret, so a read waits for a pause. */
const PAUSE_MS = 100
const MAX_WAIT_FOR_PAUSE_MS = 1000

export type JobServices = Pick<
  Context,
  'store' | 'sessions' | 'subprocess' | 'outputPolicy' | 'log'
>

/** A job that is logged as started, and what it holds. */
export interface Launch {
  id: string
  /** The `bash` call that started it. */
  call: ToolInvocation
  /** The seq after which the log can have orders for it. */
  after: number
  confined: Confined
  kept: KeptWorkspace
}

/** Why a job is being killed. With `disowned`, the log takes nothing more from it. */
interface Stop {
  reason: string
  notice: JobEnd['notice'] | 'disowned'
}

/** One job on this worker, from its start until its end is committed. */
export class Job {
  readonly id: string
  readonly call: ToolInvocation
  /** Resolves once its end is in the log, and it holds nothing any more. */
  readonly done: Promise<void>
  /** How many calls are waiting to report its end. */
  waiters = 0
  /** Once set, its unread output is on its way to the log. */
  hasExited = false
  readonly #services: JobServices
  readonly #config: Config
  readonly #unread: Unread
  readonly #review: OverlappingReview
  readonly #kill = new AbortController()
  #stop: Stop | undefined
  #printedAt = -Infinity

  constructor(services: JobServices, config: Config, launch: Launch) {
    this.id = launch.id
    this.call = launch.call
    this.#services = services
    this.#config = config
    this.#unread = new Unread(config.keepKilobytes * 1024)
    this.#review = new OverlappingReview((text) => services.outputPolicy.review(this.call, text))
    this.done = this.#live(launch).catch((err: unknown) =>
      services.log.error({ err, session: this.call.session.id }, 'could not log the end of a job'),
    )
  }

  /** Kills it. The first reason is the one that is logged. */
  stop(reason: string, notice: Stop['notice'] = 'steer'): void {
    if (!this.#stop || notice === 'disowned') this.#stop = { reason, notice }
    this.#kill.abort()
  }

  /** Takes its new output, as the policy of the call that started it leaves that. */
  async read(): Promise<string> {
    const { outputPolicy } = this.#services
    const mayRedact = await outputPolicy.mayRedact(this.call)
    if (mayRedact) await this.#pause()
    const text = this.#unread.take({ wholeLines: mayRedact && !this.hasExited })
    return text && (mayRedact ? this.#review.of(text) : outputPolicy.review(this.call, text))
  }

  async #pause(): Promise<void> {
    for (let waited = 0; waited < MAX_WAIT_FOR_PAUSE_MS; waited += PAUSE_MS) {
      if (this.hasExited || performance.now() - this.#printedAt >= PAUSE_MS) return
      await sleep(PAUSE_MS)
    }
  }

  async #live({ confined, kept, after }: Launch): Promise<void> {
    const { lifetimeSeconds } = this.#config
    const over = new AbortController()
    const lifetime = setTimeout(
      () => this.stop(`it reached the lifetime of a job, ${lifetimeSeconds} s`),
      lifetimeSeconds * 1000,
    )
    kept.signal.addEventListener('abort', () =>
      this.stop(messageOf(kept.signal.reason).replace(/\.$/, '')),
    )
    void this.#obeyLog(after, over.signal)
    try {
      await this.#commit(kept, await this.#run(confined))
    } finally {
      clearTimeout(lifetime)
      over.abort()
      await kept.release()
    }
  }

  /** Orders come through the log, so they reach the job whichever process took the request. */
  async #obeyLog(after: number, signal: AbortSignal): Promise<void> {
    try {
      const log = this.#services.sessions.follow(refOf(this.call.session), { after, signal })
      for await (const batch of log)
        for (const { type, data } of batch) {
          if (type === 'cancel/requested') this.stop('the session was cancelled', 'inject')
          else if (type === 'background-job/kill-requested' && data.job === this.id)
            this.stop('job_kill was called', 'none')
          else if (type === 'background-job/ended' && data.job === this.id)
            this.stop('it was given up for lost', 'disowned')
          else if (type === 'run/finished' && this.call.session.parent)
            this.stop('its subagent finished', 'none')
        }
    } catch (error) {
      const isErased = hasCode(error, 'SESSION_NOT_FOUND')
      this.stop("its session's log could not be read", isErased ? 'disowned' : 'steer')
    }
  }

  async #run(confined: Confined): Promise<JobEnding> {
    const { outputMegabytes } = this.#config
    let printed = 0
    const onOutput = (chunk: Uint8Array): void => {
      this.#unread.add(chunk)
      this.#printedAt = performance.now()
      printed += chunk.length
      if (printed > outputMegabytes * 2 ** 20)
        this.stop(`it printed more than ${outputMegabytes} MB`)
    }
    const exit = await this.#services.subprocess
      .run(confined.command, { signal: this.#kill.signal, onOutput })
      .catch((error: unknown) => this.stop(`it could not be run (${messageOf(error)})`))
    const reason = exit?.exceeded ? `it ${exit.exceeded}` : this.#stop?.reason
    const notes = await confined.release().catch((error: unknown) => [messageOf(error)])
    // They name hosts and paths that the command chose, so they pass policy with its output.
    for (const note of notes) this.#unread.add(Buffer.from(`\n[${note}]`))
    return reason ? { status: 'killed', reason } : { status: 'exited', exitCode: exit?.code }
  }

  async #commit(kept: KeptWorkspace, ending: JobEnding): Promise<void> {
    this.hasExited = true
    const isAwaited = this.waiters > 0
    if (this.#stop?.notice === 'disowned') return
    const session = refOf(this.call.session)
    const output = await this.read()
    const send = (end: Partial<JobEnd>) => {
      const notice = this.#stop?.notice ?? 'steer'
      return this.#services.store.ask(session, EndJob, {
        session,
        job: this.id,
        ending,
        output,
        notice: isAwaited || notice === 'disowned' ? 'none' : notice,
        ...end,
      })
    }
    try {
      if (
        !(await kept.commit((files, clashes) =>
          send({ files, output: output + clashNote(clashes) }),
        ))
      )
        await send({})
    } catch (error) {
      await send({ ending: { ...ending, filesError: messageOf(error) } })
    }
  }
}

function clashNote(paths: readonly string[]): string {
  if (paths.length === 0) return ''
  const first = paths.slice(0, MAX_CLASHES).join(', ')
  return `\n[Changes from elsewhere replaced the job's own in ${paths.length} paths: ${first}]`
}
