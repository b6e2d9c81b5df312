import type { Neighbour } from '../scenarios/neighbours.ts'

const CALLS = 30_000 * Number(process.env.NEIGHBOUR_SCALE ?? 1)

export default {
  name: `Five replies with ${CALLS} calls`,
  options: {
    script({ response }) {
      const call = (index: number) => ({
        index,
        id: `c${index}`,
        function: { name: 'echo', arguments: '{"text":"a"}' },
      })
      const frame = (index: number) =>
        `data: ${JSON.stringify({ choices: [{ delta: { tool_calls: [call(index)] } }] })}\n\n`
      response
        .writeHead(200)
        .end(
          `${Array.from({ length: CALLS }, (_, index) => frame(index)).join('')}data: [DONE]\n\n`,
        )
      return undefined
    },
  },
  async disturb(_, noisy) {
    for (let run = 0; run < 5; run++) await noisy.run('Go')
  },
} satisfies Neighbour
