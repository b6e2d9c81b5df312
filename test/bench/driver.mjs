// Puts load on one system, in a process of its own, and times it. Its parent says what to run.
import { randomUUID } from 'node:crypto'

const { system, model, ...options } = JSON.parse(process.argv[2])
const work = system === 'drover' ? {} : (await import('./peers/work.mjs')).work(`${model}/v1`)
const peer = await (
  await import(system === 'drover' ? './drover.mjs' : `./peers/${system}.mjs`)
).start({ ...work, ...options })

async function turn(steps, script) {
  const id = randomUUID()
  const answer = await peer.turn(id, `id=${id} steps=${steps} ${script}`)
  if (!answer.startsWith('word')) throw new Error(`wrong answer: ${answer}`)
}

/** Runs turns of `steps` steps on `lanes` sessions at a time, until `turns` are done or `seconds` have passed. */
async function load({ lanes = 1, turns = 1, steps, seconds = Infinity, script = '' }) {
  await fetch(`${model}/stats`)
  const start = performance.now()
  const elapsed = () => (performance.now() - start) / 1000
  let done = 0
  const lane = async () => {
    while (done < turns && elapsed() < seconds) {
      done++
      await turn(steps, script)
    }
  }
  await Promise.all(Array.from({ length: lanes }, lane))
  const took = elapsed()
  const stats = await (await fetch(`${model}/stats`)).json()
  if (stats.requests !== done * (steps + 1))
    throw new Error(`${stats.requests} model requests, expected ${done * (steps + 1)}`)
  return { ...stats, seconds: took, requestsPerSecond: stats.requests / took }
}

process
  .on('message', async (request) => process.send(await load(request)))
  .on('disconnect', () => process.exit())
process.send('ready')
