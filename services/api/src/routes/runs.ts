import { IdParams } from '@drover/contracts/http'
import { RunRequest, RunStatus } from '@drover/contracts/runs'
import { GetRun } from '@drover/contracts/store'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'

const MAX_WAIT_SECONDS = 60

export const inject = ['http', 'agents', 'store']

/** Starts runs and reports their status. */
export function apply({ http: { app, signalOf, waitForRun }, agents, store }: Context): void {
  app.post(
    '/v1/runs',
    {
      schema: {
        summary:
          'Run a turn, and wait for its outcome or its calls, unless Prefer is respond-async',
        example: { content: 'Write a haiku about rain' },
        body: RunRequest,
        response: { 200: RunStatus, 202: RunStatus },
      },
    },
    async (request, reply) => {
      const wait = !/\brespond-async\b/i.test(String(request.headers.prefer))
      const { caller } = request
      const signal = signalOf(reply)
      const start = (wait: boolean) =>
        agents.run(request.body, { caller, key: request.idempotencyKey, wait, signal })
      // A turn can wait a long time for a person, so a large body is freed before the wait.
      const run = await start(wait && !request.dropBody)
      request.dropBody?.()
      if (wait && request.dropBody) return waitForRun(reply, run)
      if (!wait)
        reply
          .code(202)
          .headers({ location: `/v1/runs/${run.id}`, 'preference-applied': 'respond-async' })
      return run
    },
  )

  app.get(
    '/v1/runs/:id',
    {
      schema: {
        summary:
          "Get a run's status, and its outcome once it has one. Prefer: wait=N waits N seconds for that",
        params: IdParams,
        response: { 200: RunStatus },
      },
    },
    async ({ identity: { tenant }, params: { id }, headers }, reply) => {
      const status = () => store.ask(undefined, GetRun, { tenant, id, wait: false })
      const seconds = Number(/\bwait=(\d+)/i.exec(String(headers.prefer))?.[1] ?? 0)
      const run = await status()
      if (run.status === 'finished' || seconds === 0) return run
      const timeout = new AbortController()
      using _ = setTimeout(() => timeout.abort(), 1000 * Math.min(seconds, MAX_WAIT_SECONDS))
      const signal = AbortSignal.any([signalOf(reply), timeout.signal])
      return await store
        .ask({ tenant, id: run.session }, GetRun, { tenant, id, wait: true }, signal)
        .catch((error: unknown) => (timeout.signal.aborted ? status() : Promise.reject(error)))
    },
  )
}
