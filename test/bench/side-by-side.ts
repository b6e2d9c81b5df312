/** Comparisons with other engines. The systems take turns, round by round, so that the machine's noise falls on all alike. */
import { median, rounded, THROUGHPUT, table, warmUp } from './measure.ts'
import { startPeer } from './peers.ts'
import { type Load, type System, startDrover, startDroverInCloud } from './systems.ts'

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5)
/** By time, so that every system's round is as long, and holds as much of the machine's noise. */
const BUSY: Load = { ...THROUGHPUT, turns: 100_000, seconds: 5 }
const ALONE: Load = { steps: 200 }
const ONCE = 'tool=echo_once'
const BASH = 'tool=bash args={"command":"true","description":"step-$i"}'

type Measure = () => Promise<number>

const rate =
  (system: System, script = '', load = BUSY): Measure =>
  async () => {
    await system.reset?.()
    return (await system.load({ ...load, script })).requestsPerSecond
  }
const gap =
  (system: System, script = '', load = ALONE): Measure =>
  async () => {
    await system.reset?.()
    return (await system.load({ ...load, script })).gapP50
  }

/** Each measure's value in each round. */
async function inTurns(measures: Record<string, Measure>, rounds = ROUNDS) {
  const values = Object.fromEntries(Object.keys(measures).map((name) => [name, [] as number[]]))
  for (let round = 0; round < rounds; round++)
    for (const [name, measure] of Object.entries(measures)) values[name].push(await measure())
  return values
}

/** A row of the table: both medians, their ratio, and the range of that ratio over the rounds. */
function row(title: string, drover: number[], peer: number[], target = ''): string[] {
  const ratios = drover.map((value, round) => value / peer[round])
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`
  const [own, other] = [median(drover), median(peer)]
  return [
    title,
    rounded(own),
    rounded(other),
    (own / other).toFixed(2),
    ratios.length > 1 ? range : '',
    target,
  ]
}

async function warm(starting: Promise<System>, stack: AsyncDisposableStack, script?: string) {
  const system = stack.adopt(await starting, ({ stop }) => stop())
  await warmUp(system, script)
  return system
}

async function long(system: System, script = '') {
  await system.reset?.()
  const before = await system.storedBytes()
  const { seconds } = await system.load({ steps: 1000, script })
  return { seconds: [seconds], megabytes: [((await system.storedBytes()) - before) / 1e6] }
}

/** Each comparison returns its rows. The peers have one kind of tool, which runs again after a crash. */
export const COMPARISONS: Record<string, (model: string) => Promise<string[][]>> = {
  async restate(model) {
    await using stack = new AsyncDisposableStack()
    const restate = await warm(startPeer('restate', model), stack)
    const drover = await warm(startDrover(model), stack, ONCE)
    const found = await inTurns({
      once: rate(drover, ONCE),
      restate: rate(restate),
      again: rate(drover),
      restateGap: gap(restate),
      onceGap: gap(drover, ONCE),
      againGap: gap(drover),
    })
    const [own, other] = [await long(drover, ONCE), await long(restate)]
    return [
      row('Restate: requests/s', found.once, found.restate, '2'),
      row('The same with an idempotent tool', found.again, found.restate, '2.5'),
      row('Gap between steps, p50, ms', found.onceGap, found.restateGap, '1 or less'),
      row('The same with an idempotent tool', found.againGap, found.restateGap, '0.75 or less'),
      row('1,000 steps, s', own.seconds, other.seconds),
      row('1,000 steps, MB stored', own.megabytes, other.megabytes),
    ]
  },

  async fresh(model) {
    await using stack = new AsyncDisposableStack()
    const restate = await warm(startPeer('restate', model), stack)
    async function fresh() {
      const drover = await startDrover(model)
      return rate(drover, ONCE, { ...BUSY, seconds: 15 })().finally(drover.stop)
    }
    const found = await inTurns({ fresh, restate: rate(restate) }, 3)
    return [row("Restate: requests/s, in Drover's first 15 s", found.fresh, found.restate, '1.7')]
  },

  async heavy(model) {
    await using stack = new AsyncDisposableStack()
    const restate = await warm(startPeer('restate', model), stack)
    const drover = await warm(startDrover(model), stack)
    const rows: string[][] = []
    for (const [title, script] of [
      ['results of 100 KB', 'tool=large'],
      ['20 parallel calls a step', 'calls=20'],
    ]) {
      const measures = { drover: rate(drover, script), restate: rate(restate, script) }
      await inTurns(measures, 1)
      const found = await inTurns(measures, 3)
      rows.push(row(`Restate: requests/s with ${title}`, found.drover, found.restate, '2'))
    }
    return rows
  },

  async cloud(model) {
    await using stack = new AsyncDisposableStack()
    const restate = await warm(startPeer('restate', model, { fsyncMs: 3 }), stack)
    const drover = await warm(startDroverInCloud(model), stack, ONCE)
    const found = await inTurns(
      {
        rate: rate(drover, ONCE),
        restate: rate(restate),
        restateGap: gap(restate),
        gap: gap(drover, ONCE),
      },
      3,
    )
    return [
      row('Restate, with 3 ms for each durable write: requests/s', found.rate, found.restate),
      row('The same: gap between steps, p50, ms', found.gap, found.restateGap),
    ]
  },

  async harness(model) {
    await using stack = new AsyncDisposableStack()
    const harness = stack.adopt(await startPeer('dsh', model), ({ stop }) => stop())
    const drover = await warm(startDrover(model), stack, ONCE)
    const slow = `${BASH} ttft=50`
    const measures = {
      drover: gap(drover, BASH, { steps: 100 }),
      harness: gap(harness, BASH, { steps: 100 }),
      droverSlow: gap(drover, slow, { steps: 25 }),
      harnessSlow: gap(harness, slow, { steps: 25 }),
    }
    await inTurns(measures, 1)
    const found = await inTurns(measures)
    const title = 'DeepSeek Harness: gap with a sandboxed `bash true`, p50, ms'
    return [
      row(title, found.drover, found.harness, '0.75 or less'),
      row('The same with a model that takes 50 ms', found.droverSlow, found.harnessSlow),
    ]
  },

  async libraries(model) {
    await using stack = new AsyncDisposableStack()
    const drover = await warm(startDrover(model), stack, ONCE)
    const rows: string[][] = []
    for (const name of ['DBOS', 'LangGraph']) {
      const peer = await warm(startPeer(name.toLowerCase(), model), stack)
      const found = await inTurns(
        { rate: rate(drover, ONCE), peer: rate(peer), peerGap: gap(peer), gap: gap(drover, ONCE) },
        3,
      )
      rows.push(row(`${name}: requests/s`, found.rate, found.peer))
      rows.push(row(`${name}: gap between steps, p50, ms`, found.gap, found.peerGap))
    }
    return rows
  },
}

export const comparisonTable = (rows: string[][]) =>
  table([['Measure', 'Drover', 'Peer', 'Ratio', 'In the rounds', 'Target'], ...rows])
