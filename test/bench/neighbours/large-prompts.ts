import { post } from '../../fixture/slow-clients.ts'
import type { Neighbour } from '../scenarios/neighbours.ts'

const PROMPTS = 12 * Number(process.env.NEIGHBOUR_SCALE ?? 1)

export default {
  name: `${PROMPTS} prompts of 15 MB at once`,
  options: { script: () => 'Done.' },
  async disturb(stack, noisy) {
    const body = Buffer.from(JSON.stringify({ content: 'z '.repeat(7.5e6) }))
    const run = async () => {
      const { status, body: run } = await post(noisy, '/v1/runs', body, { prefer: 'respond-async' })
      if (status !== 202 && status !== 429)
        throw new Error(`a prompt got ${status}: ${JSON.stringify(run)}`)
      return run.id
    }
    for (const id of await Promise.all(Array.from({ length: PROMPTS }, run))) {
      if (id) await noisy.outcome(id)
      stack.model.requests.length = 0
    }
  },
} satisfies Neighbour
