import { readdirSync, readFileSync } from 'node:fs'
import { APART, startStack } from '../../fixture/stack.ts'
import { type Figure, median } from '../measure.ts'

const SERVICES = ['agent-loop', 'session-store'] as const
/** Young and old turns alternate in blocks of this many, so that neither gets the warmer JIT or the quieter machine. */
const BLOCK = 10
const ROUNDS = 30
const YOUNG = 20

/** The CPU time of all of a process's threads, in ms. */
function cpuOf(pid: number): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((task) =>
    readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8'),
  )
  return nanoseconds.reduce((sum, line) => sum + Number.parseInt(line, 10) / 1e6, 0)
}

/** Short turns of the default agent, on five processes with default settings. */
export default async function (turns = 2000): Promise<Figure[]> {
  const stack = await startStack({ processes: APART })
  try {
    const chat = async (session: string, count: number) => {
      for (let turn = 0; turn < count; turn++) {
        const outcome = await stack.api.run(`Message ${turn}`, { session })
        if (outcome.reason !== 'completed')
          throw new Error(`a turn did not finish: ${JSON.stringify(outcome)}`)
        stack.model.requests.length = 0
      }
    }
    const cpu = () => SERVICES.map((service) => cpuOf(stack.replica(service).child.pid!))
    const block = async (session: string) => {
      const before = cpu()
      await chat(session, BLOCK)
      return cpu().map((ms, index) => (ms - before[index]) / BLOCK)
    }

    await chat('old', turns)
    const [young, old]: number[][][] = [[], []]
    for (let round = 0; round < ROUNDS; round++) {
      await chat(`young-${round}`, YOUNG - BLOCK / 2)
      young.push(await block(`young-${round}`))
      old.push(await block('old'))
    }
    return SERVICES.flatMap((service, index) => {
      const [early, late] = [young, old].map((blocks) => median(blocks.map((ms) => ms[index])))
      const name = `turn ${turns.toLocaleString('en')}`
      return [
        { measure: `${service}'s CPU for turn ${YOUNG} of a session`, value: early, unit: 'ms' },
        { measure: `${service}'s CPU for ${name}`, value: late, unit: 'ms' },
        {
          measure: `${service}'s CPU: ${name} against turn ${YOUNG}`,
          value: late / early,
          unit: 'times',
          target: '1.2',
        },
      ]
    })
  } finally {
    await stack.stop()
  }
}
