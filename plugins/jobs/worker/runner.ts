import { EventEmitter, once } from 'node:events'
import { refOf } from '@drover/contracts/sessions'
import {
  type BackgroundJobs,
  type Command,
  type Context,
  isGranted,
  ToolError,
  type ToolInvocation,
  type WorkspaceRef,
} from '@drover/plugin'
import { pinOf, StartJob } from '../methods.ts'
import type { Config } from './config.ts'
import { Job, type JobServices, type Launch } from './job.ts'

const TITLE_CHARS = 200

type Services = JobServices & Pick<Context, 'workspaceAccess' | 'sandbox' | 'host'>

/** Starts jobs, and keeps track of those that run on this worker. */
export class Runner implements BackgroundJobs {
  readonly #services: Services
  readonly #config: Config
  /** By the call that started each. A job that is being started has its place already. */
  readonly #places = new Map<ToolInvocation, Job | undefined>()
  readonly #events = new EventEmitter()
  /** Why no job may run here any more. */
  #stopped: string | undefined

  constructor(ctx: Context, config: Config) {
    const { store, sessions, subprocess, outputPolicy, log, workspaceAccess, sandbox, host } = ctx
    this.#services = {
      store,
      sessions,
      subprocess,
      outputPolicy,
      log,
      workspaceAccess,
      sandbox,
      host,
    }
    this.#config = config
  }

  /** How many jobs are running or being started. */
  get count(): number {
    return this.#places.size
  }

  get #jobs(): Job[] {
    return [...this.#places.values()].filter((job) => job !== undefined)
  }

  find({ session }: ToolInvocation, id: string): Job | undefined {
    return this.#jobs.find((job) => job.id === id && job.call.session.uid === session.uid)
  }

  async start(
    call: ToolInvocation,
    workspace: WorkspaceRef,
    { title, command }: { title: string; command: Command },
  ): Promise<string> {
    this.#admit(call)
    // Nobody waits for a later turn of a subagent, or of `drover run`.
    const wakes = !call.session.parent && !this.#services.host.isOneOff
    this.#places.set(call, undefined)
    try {
      const started = { command: title.slice(0, TITLE_CHARS).toWellFormed(), wakes }
      const job = new Job(
        this.#services,
        this.#config,
        await this.#launch(call, workspace, command, started),
      )
      this.#places.set(call, job)
      if (this.#stopped) job.stop(this.#stopped)
      void job.done.then(() => this.#vacate(call))
      return wakes
        ? `Started ${job.id}. You will get a message when it ends, even after your turn.`
        : `Started ${job.id}. It is killed when you finish, so wait for it with job_output if you need its result.`
    } catch (error) {
      this.#vacate(call)
      throw error
    }
  }

  /** Waits for the jobs to end, and kills them at the deadline. `drover run` does not wait. */
  async drain(deadline: AbortSignal): Promise<void> {
    const isOneOff = this.#services.host.isOneOff
    const stop = (): void => this.stop(isOneOff ? '`drover run` ended' : 'its worker was shut down')
    if (isOneOff || deadline.aborted) stop()
    else deadline.addEventListener('abort', stop)
    while (this.#places.size > 0) await once(this.#events, 'vacated')
  }

  /** Kills every job, including those that are being started. */
  stop(reason: string): void {
    this.#stopped ??= reason
    for (const job of this.#jobs) job.stop(reason)
  }

  #vacate(call: ToolInvocation): void {
    this.#places.delete(call)
    this.#events.emit('vacated')
  }

  #admit({ agent, tenant }: ToolInvocation): void {
    if (!isGranted(agent, { name: 'job_output' }))
      throw new ToolError(
        'DENIED',
        'This agent has no job tools. Run the command without run_in_background.',
      )
    if (this.#services.host.stopping.aborted)
      throw new ToolError(
        'UNAVAILABLE',
        'The job was not started, because its worker is stopping. Try again.',
      )
    const { perWorker, perTenant } = this.#config
    const calls = [...this.#places.keys()]
    if (
      calls.length >= perWorker ||
      calls.filter((call) => call.tenant === tenant).length >= perTenant
    )
      throw new ToolError(
        'LIMIT_EXCEEDED',
        'The worker has no room for another job. Try again later, or run the command without run_in_background.',
      )
  }

  /** The pin comes before the log's record, so that the loss of this worker is always reported. */
  async #launch(
    call: ToolInvocation,
    workspace: WorkspaceRef,
    command: Command,
    started: { command: string; wakes: boolean },
  ): Promise<Launch> {
    const { store, sandbox, workspaceAccess } = this.#services
    const { callId } = call
    const session = refOf(call.session)
    await using undo = new AsyncDisposableStack()
    const confinement = { workspace, ...call.sandbox, session: session.uid, background: true }
    const confined = await sandbox.confine(command, confinement)
    undo.defer(async () => void (await confined.release()))
    const kept = await workspaceAccess.keep(call, pinOf(callId))
    undo.defer(() => kept.release())
    const { job: id, after } = await store.ask(session, StartJob, { session, callId, ...started })
    undo.move()
    return { id, call, after, confined, kept }
  }
}
