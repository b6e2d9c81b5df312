import { type Context, defineTool, ToolError, type ToolInvocation, z } from 'drover-harness/plugin'
import { Jobs, type Owner } from './jobs.ts'

export const service = 'tool-executor'
export const inject = ['tools']
export const Config = z.strictObject({ database: z.string() })

const Compensation = z.object({ id: z.int(), job: z.int(), state: z.string() })

/** No tool takes an owner as an argument, so the model cannot choose one. */
function ownerOf({ tenant, principal }: ToolInvocation): Owner {
  if (!principal) throw new ToolError('DENIED', 'These tools need a caller with a name.')
  return { tenant, principal }
}

function notFound(what: string): never {
  throw new ToolError('NOT_FOUND', `You have no ${what}.`)
}

export function apply(ctx: Context, config: z.infer<typeof Config>): void {
  const jobs = new Jobs(config.database)
  ctx.effect(() => () => jobs[Symbol.dispose]())
  // Other agents do not get these tools, and so cannot get round the approval and the redaction.
  const shared = { optIn: true, idempotent: true }

  ctx.tools.register(
    defineTool({
      ...shared,
      name: 'list_failed_jobs',
      description: "List the caller's failed jobs.",
      input: z.object({}),
      output: z.array(z.object({ id: z.int(), name: z.string(), error: z.string() })),
      isConcurrencySafe: true,
      execute: (_, call) => jobs.failed(ownerOf(call)),
      render: (failed) =>
        failed.map(({ id, name, error }) => `${id} ${name}: ${error}`).join('\n') ||
        'No job has failed.',
      present: (failed) => ({
        kind: 'table',
        columns: ['Job', 'Error'],
        rows: failed.map(({ name, error }) => [name, error]),
      }),
    }),
  )

  ctx.tools.register(
    defineTool({
      ...shared,
      name: 'start_compensation',
      description: 'Start undoing what a failed job did.',
      input: z.object({ job: z.int() }),
      output: Compensation,
      // The key is what makes this idempotent: run again after a crash, it finds the compensation that it started.
      execute: ({ job }, call) =>
        jobs.compensate(ownerOf(call), job, call.idempotencyKey) ?? notFound(`job ${job}`),
    }),
  )

  ctx.tools.register(
    defineTool({
      ...shared,
      name: 'read_compensation',
      description: 'Read how far a compensation has come.',
      input: z.object({ id: z.int() }),
      output: Compensation,
      isConcurrencySafe: true,
      execute: ({ id }, call) =>
        jobs.compensation(ownerOf(call), id) ?? notFound(`compensation ${id}`),
    }),
  )
}
