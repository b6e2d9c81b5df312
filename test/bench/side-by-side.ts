import { median, medianOf, rounded, THROUGHPUT, table, warmUp } from './measure.ts'
import { type System, startBenchModel, startDrover, startPeer } from './systems.ts'

const NAMES = { drover: 'Drover', restate: 'Restate', dbos: 'DBOS', langgraph: 'LangGraph' }
const ROUNDS = 7
/** By time, so that every system's round is as long, and holds as much of the machine's noise. */
const ROUND = { ...THROUGHPUT, turns: 100_000, seconds: 5 }

export interface Result {
  name: string
  throughput: number
  gap: number
  longSeconds: number
  longBytes: number
}

async function long(system: System) {
  const before = await system.storedBytes()
  const { seconds } = await system.load({ steps: 1000 })
  return { longSeconds: seconds, longBytes: (await system.storedBytes()) - before }
}

/** Every system does the same work. They take turns, round by round, so that a machine's moods fall on all alike. */
export async function sideBySide(peers: string[]): Promise<{ results: Result[]; text: string }> {
  const model = await startBenchModel()
  const systems: {
    name: string
    system: System
    rates: number[]
    gaps: number[]
    long?: Awaited<ReturnType<typeof long>>
  }[] = []
  try {
    for (const name of ['drover', ...peers]) {
      const system = await (name === 'drover' ? startDrover(model.url) : startPeer(name, model.url))
      systems.push({ name: NAMES[name], system, rates: [], gaps: [] })
      await warmUp(system)
    }
    const drover = systems[0].system
    const atMostOnce = { ...ROUND, script: 'tool=echo_once' }
    await drover.load(atMostOnce)
    const claimed: number[] = []
    for (let round = 0; round < ROUNDS; round++) {
      claimed.push((await drover.load(atMostOnce)).requestsPerSecond)
      for (const { system, rates, gaps } of systems) {
        rates.push((await system.load(ROUND)).requestsPerSecond)
        gaps.push((await system.load({ steps: 200 })).gapP50)
      }
    }
    const bash = await medianOf(
      3,
      drover,
      { steps: 100, script: 'tool=bash args={"command":"true"}' },
      'gapP50',
    )
    const results: Result[] = []
    for (const { name, system, rates, gaps } of systems)
      results.push({ name, throughput: median(rates), gap: median(gaps), ...(await long(system)) })

    const restate = results.find(({ name }) => name === 'Restate')
    const ratio = (value: number, to = Number.NaN) =>
      restate ? `${(value / to).toFixed(2)} times` : ''
    const row = (title: string, figure: (result: Result) => number, target: string) => [
      title,
      ...results.map((result) => rounded(figure(result))),
      ratio(figure(results[0]), restate && figure(restate)),
      target,
    ]
    const alone = (title: string, value: number, against: string, target: string) => [
      title,
      rounded(value),
      ...peers.map(() => ''),
      against,
      target,
    ]
    const text = table([
      ['Measure', ...results.map(({ name }) => name), 'To Restate', 'Target'],
      row('Model requests/s, 64 sessions of 10 steps', ({ throughput }) => throughput, '2 times'),
      alone(
        'The same with an at-most-once tool',
        median(claimed),
        ratio(median(claimed), restate?.throughput),
        '1.5 times',
      ),
      row('Gap between steps, one session, p50, ms', ({ gap }) => gap, '1 time or less'),
      row('1,000 steps, s', ({ longSeconds }) => longSeconds, '1 time or less'),
      row('1,000 steps, MB stored', ({ longBytes }) => longBytes / 1e6, '1 time or less'),
      alone('Gap with a sandboxed `bash true`, p50, ms', bash, '', '9.5 ms'),
    ])
    return { results, text }
  } finally {
    for (const { system } of systems) await system.stop()
    await model.stop()
  }
}

export function plot(results: Result[]): string {
  const peak = Math.max(...results.map(({ throughput }) => throughput))
  const bars = results.map(({ name, throughput }, index) => {
    const [y, width] = [44 + 34 * index, Math.round((440 * throughput) / peak)]
    return `<text x="96" y="${y + 17}" text-anchor="end">${name}</text><rect x="106" y="${y}" width="${width}" height="24" fill="${index ? '#a4ab9e' : '#2f6b4f'}"/><text x="${114 + width}" y="${y + 17}">${rounded(throughput)}</text>`
  })
  const title = 'Model requests a second, 64 sessions of 10 steps'
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 620 ${56 + 34 * results.length}" width="620" font-family="sans-serif" font-size="14"><title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/><text x="16" y="26" font-weight="bold">${title}</text>\n${bars.join('\n')}\n</svg>\n`
}
