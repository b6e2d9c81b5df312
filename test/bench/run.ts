// npm run bench [-- NAME...] [--peers restate,dbos,langgraph] [--plot FILE]
// A name is `peers`, or a file in scenarios/. With none, everything runs.
import { readdirSync, writeFileSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { type Figure, rounded, table } from './measure.ts'
import { plot, sideBySide } from './side-by-side.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peers: { type: 'string', default: 'restate,dbos,langgraph' },
    plot: { type: 'string' },
  },
})
const known = [
  'peers',
  ...readdirSync(join(import.meta.dirname, 'scenarios')).map((file) => file.replace(/\.ts$/, '')),
]
const unknown = positionals.find((name) => !known.includes(name))
if (unknown) throw new Error(`there is no benchmark "${unknown}". There are: ${known.join(', ')}`)

console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}\n`,
)
const figures: Figure[] = []
for (const name of positionals.length > 0 ? positionals : known) {
  console.error(`running ${name}`)
  try {
    if (name !== 'peers') {
      figures.push(...(await (await import(`./scenarios/${name}.ts`)).default()))
      continue
    }
    const { results, text } = await sideBySide(values.peers.split(',').filter(Boolean))
    console.log(`${text}\n`)
    if (values.plot) writeFileSync(values.plot, plot(results))
  } catch (error) {
    console.error(`${name} failed:`, error)
    process.exitCode = 1
  }
}
if (figures.length > 0) {
  console.log(
    table([
      ['Measure', 'Drover', 'Target'],
      ...figures.map(({ measure, value, unit, target = '' }) => [
        measure,
        `${rounded(value)} ${unit}`,
        target,
      ]),
    ]),
  )
}
process.exit()
