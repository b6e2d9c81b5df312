// npm run bench [-- NAME...]
// A name is a comparison in side-by-side.ts, `peers` for all of those, or a file in scenarios/. With none, everything runs.
import { readdirSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'
import { join } from 'node:path'
import { type Figure, rounded, table } from './measure.ts'
import { COMPARISONS, comparisonTable } from './side-by-side.ts'
import { startBenchModel } from './systems.ts'

const comparisons = Object.keys(COMPARISONS)
const scenarios = readdirSync(join(import.meta.dirname, 'scenarios'))
const known = [...comparisons, ...scenarios.map((file) => file.replace(/\.ts$/, ''))]
const names = process.argv.slice(2).flatMap((name) => (name === 'peers' ? comparisons : name))
const unknown = names.find((name) => !known.includes(name))
if (unknown) throw new Error(`there is no benchmark "${unknown}". There are: ${known.join(', ')}`)

console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}\n`,
)
const compared: string[][] = []
const figures: Figure[] = []
for (const name of names.length > 0 ? names : known) {
  console.error(`running ${name}`)
  try {
    if (name in COMPARISONS) {
      const model = await startBenchModel()
      compared.push(...(await COMPARISONS[name](model.url).finally(model.stop)))
    } else figures.push(...(await (await import(`./scenarios/${name}.ts`)).default()))
  } catch (error) {
    console.error(`${name} failed:`, error)
    process.exitCode = 1
  }
}
if (compared.length > 0) console.log(`${comparisonTable(compared)}\n`)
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
