import { join } from 'node:path'
import { InvalidArgumentError, Option, program } from 'commander'
import { chaos } from './chaos.ts'

function count(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.')
  return Number(text)
}

const { turns, faults, nats, soak, lossy, plant, ...options } = program
  .name('npm run chaos --')
  .description(
    'Runs turns on servers and processes of its own, breaks them, and checks every invariant.',
  )
  .option('--turns <count>', 'turns in all', count, 5000)
  .option('--faults <count>', 'faults in all', count, 200)
  .option(
    '--seed <number>',
    'fixes the turns and the order of the faults, but not their timing',
    count,
    Date.now() % 1e6,
  )
  .option('--lanes <count>', 'turns in flight at most', count, 400)
  .addOption(
    new Option('--nats <kind>', 'both gives a cluster a quarter of the run')
      .choices(['single', 'cluster', 'both'])
      .default('both'),
  )
  .option(
    '--only <pattern>',
    'only the faults whose names match, such as SIGSTOP',
    (text) => new RegExp(text, 'i'),
  )
  .option(
    '--lossy',
    'only the part with failovers to an asynchronous replica, where turns must only end',
  )
  .option('--plant', 'plant a bug that loses files, to see the run fail')
  .option('--together', 'two processes with every service, instead of ten with one')
  .option(
    '--soak <minutes>',
    "take this long on one NATS server, replace no process, and report each service's memory",
    count,
  )
  .parse()
  .opts()

// The fixture ends its processes when this one exits.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130))

const quarter = { turns: Math.floor(turns / 4), faults: Math.floor(faults / 4) }
const strict =
  nats === 'both' && !soak
    ? [
        { cluster: false, turns: turns - quarter.turns, faults: faults - quarter.faults },
        { cluster: true, ...quarter },
      ]
    : [{ cluster: nats === 'cluster', turns, faults }]
// A whole run ends with a tenth as much again, under failovers that lose commits.
const losing = (share: number) => ({
  cluster: nats === 'cluster',
  lossy: true,
  turns: Math.ceil(turns / share),
  faults: Math.ceil(faults / share),
})
const parts: { cluster: boolean; lossy?: boolean; turns: number; faults: number }[] = lossy
  ? [losing(1)]
  : [...strict, ...(soak || options.only || faults === 0 ? [] : [losing(10)])]

const bug = { insert: [{ id: 'bug', name: join(import.meta.dirname, 'planted-bug.ts') }] }
let failed = false
for (const part of parts) {
  console.log(
    `\n${part.turns} turns under ${part.faults} faults, on ${part.cluster ? 'three NATS nodes' : 'one NATS server'}${part.lossy ? ', with lost commits' : ''}, seed ${options.seed}`,
  )
  const report = await chaos({
    ...(options as any),
    ...part,
    soakMs: soak && soak * 60_000,
    patch: plant && [bug],
    say: console.log,
  })
  console.log(
    `${report.outcomes} turns finished under ${report.inflicted.length} faults, with ${report.effects} real effects and ${report.commands} commands`,
  )
  console.log(
    `${report.timers.runs} runs came from schedules, and ${report.timers.sleeps} calls slept`,
  )
  console.log('Codes on results and failed attempts:', report.codes)
  console.log(
    report.failures.length > 0
      ? `FAILED\n${report.failures.slice(0, 30).join('\n')}`
      : part.lossy
        ? 'None stuck.'
        : 'None lost, none stuck, no effect repeated, and every file is as its log says.',
  )
  failed ||= report.failures.length > 0
}
process.exit(failed ? 1 : 0)
