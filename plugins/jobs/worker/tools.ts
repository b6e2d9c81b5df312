import { refOf } from '@drover/contracts/sessions'
import { GetHeads } from '@drover/contracts/store'
import {
  type Context,
  defineTool,
  openMetrics,
  ToolError,
  type ToolInvocation,
  z,
} from '@drover/plugin'
import { JOBS, type LoggedJob, statusOf } from '../log.ts'
import { MarkRead, RequestKill } from '../methods.ts'
import { Config } from './config.ts'
import { Runner } from './runner.ts'

const WAIT_MS = 30_000
const MAX_WAIT_MS = 600_000
/** How many ended jobs a list has at most. */
const LISTED = 20

const job_id = z.string().max(64).describe('Such as job-1')

export { Config }
export const inject = [
  'tools',
  'store',
  'sessions',
  'workspaceAccess',
  'sandbox',
  'subprocess',
  'outputPolicy',
]

function report(job: string, status: string, output = ''): string {
  return `${output ? output.replace(/\n?$/, '\n') : '(no new output)\n'}[${job} ${status}]`
}

/** Runs background jobs for `bash`, and registers `job_output`, `job_kill` and `job_list`. */
export async function apply(ctx: Context, config: Config): Promise<void> {
  const { tools, sessions, store } = ctx
  const runner = new Runner(ctx, config)
  ctx.provide('backgroundJobs', runner)

  const jobsOf = ({ session }: ToolInvocation): Promise<Map<string, LoggedJob>> =>
    sessions.project(refOf(session), JOBS)

  async function find(call: ToolInvocation, id: string): Promise<LoggedJob> {
    const job = (await jobsOf(call)).get(id)
    if (job) return job
    throw new ToolError(
      'INVALID_ARGUMENTS',
      `There is no job "${id}" in this session. job_list shows its jobs.`,
    )
  }

  /** Waits for the job's end to be logged, for `ms` at most. */
  async function waitForEnd(call: ToolInvocation, job: string, ms: number): Promise<void> {
    const { uid } = call.session
    const { [uid]: after } = await store.ask(call.session, GetHeads, { uids: [uid] })
    if ((await find(call, job)).ending) return
    const timeout = new AbortController()
    const timer = setTimeout(() => timeout.abort(), ms)
    const signal = AbortSignal.any([call.signal, timeout.signal])
    const follow = async (): Promise<void> => {
      for await (const batch of sessions.follow(refOf(call.session), { after, signal }))
        if (batch.some(({ type, data }) => type === 'background-job/ended' && data.job === job))
          return
    }
    await call.waitOutsideSlot(follow()).finally(() => clearTimeout(timer))
    call.signal.throwIfAborted()
  }

  /** An ended job's last output goes to one call, however often that call is delivered. */
  async function lastOutput(
    call: ToolInvocation,
    { job, endedAt, readBy }: LoggedJob,
  ): Promise<string> {
    const { callId } = call
    const session = refOf(call.session)
    if (!endedAt || (readBy ?? callId) !== callId) return ''
    const [event] = await sessions.read(session, { after: endedAt - 2, until: endedAt - 1 })
    if (event?.type !== 'background-job/output') return ''
    await store.ask(session, MarkRead, { session, job, callId })
    return event.data.text
  }

  async function output(call: ToolInvocation, id: string, waitMs: number): Promise<string> {
    const local = runner.find(call, id)
    if (local) local.waiters++
    try {
      if (waitMs > 0) await waitForEnd(call, id, waitMs)
    } finally {
      if (local) local.waiters--
    }
    if (local && !local.hasExited) return report(id, statusOf(undefined), await local.read())
    // If it exited while this call waited, it has no notice, so this call must report the end.
    await local?.done
    const job = await find(call, id)
    if (!job.ending)
      return `[${id} is on a worker that is stopping or lost. Its output comes with its end.]`
    return report(id, statusOf(job.ending), await lastOutput(call, job))
  }

  tools.registerFallback(
    defineTool({
      name: 'job_output',
      description: 'Get what a background job has printed since you last asked, and its status.',
      input: z.object({
        job_id,
        wait: z
          .boolean()
          .nullish()
          .describe('First wait until the job ends, or timeoutMs has passed'),
        timeoutMs: z
          .number()
          .positive()
          .nullish()
          .describe(`Default ${WAIT_MS}, at most ${MAX_WAIT_MS}`),
      }),
      idempotent: true,
      usesWorkspace: true,
      timeoutMs: 2 * MAX_WAIT_MS,
      execute: ({ job_id: id, wait, timeoutMs }, call) =>
        output(call, id, wait ? Math.min(timeoutMs ?? WAIT_MS, MAX_WAIT_MS) : 0),
    }),
  )

  tools.registerFallback(
    defineTool({
      name: 'job_kill',
      description: 'Stop a background job, and all that it started.',
      input: z.object({ job_id }),
      idempotent: true,
      async execute({ job_id: id }, call) {
        const job = await find(call, id)
        if (job.ending) return `${id} ${statusOf(job.ending)}`
        await store.ask(call.session, RequestKill, { session: refOf(call.session), job: id })
        await waitForEnd(call, id, WAIT_MS)
        const { ending } = await find(call, id)
        return `${id} ${ending ? statusOf(ending) : 'is being killed.'}`
      },
    }),
  )

  tools.registerFallback(
    defineTool({
      name: 'job_list',
      description: "List this session's background jobs.",
      input: z.object({}),
      idempotent: true,
      isConcurrencySafe: true,
      async execute(_, call) {
        const jobs = [...(await jobsOf(call)).values()]
        const lines = jobs
          .filter(({ ending }, index) => !ending || index >= jobs.length - LISTED)
          .map(
            ({ job, command, ending }) => `${job} ${JSON.stringify(command)} ${statusOf(ending)}`,
          )
        return lines.join('\n') || 'There are no jobs.'
      },
    }),
  )

  ctx.on('service/drain', (deadline) => runner.drain(deadline))
  ctx.effect(() => () => runner.stop('its plugin was unloaded'))

  const metrics = await openMetrics(ctx, async () => running?.set(runner.count))
  const running = metrics?.gauge('drover_background_jobs', 'Jobs that run on this worker.', [])
}
