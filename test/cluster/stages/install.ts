import assert from 'node:assert/strict'
import { bash } from '../caller.ts'
import { helm, PATIENCE_SECONDS } from '../kubernetes.ts'
import { MINIMAL, type Release } from '../release.ts'

const TARGET_SECONDS = 60

/** Commands that need a `/proc` or a program of the image, and what each prints. */
const ORDINARY = {
  'cat <(echo substituted)': /^substituted$/m,
  'echo piped | cat /dev/stdin': /^piped$/m,
  'echo complaint > /dev/stderr': /^complaint$/m,
  "node -p 'process.memoryUsage().rss > 0'": /^true$/m,
  'ps -o comm=': /^ps$/m,
  "echo '[7]' | jq .[0]": /^7$/m,
}

/** Installs the chart with its defaults, and uses it as a newcomer would. */
export async function install(release: Release): Promise<void> {
  const start = performance.now()
  await release.apply(MINIMAL)
  const answer = await release.caller.run('first', bash('echo first answer'))
  const seconds = (performance.now() - start) / 1000
  assert.match(answer, /^first answer$/m)
  console.log(
    `  ${seconds.toFixed(1)} s from helm install to the first answer, with a command (target: ${TARGET_SECONDS} s)`,
  )

  await release.settled()
  const pods = await release.pods()
  const containers = pods.flatMap(({ spec }) => spec.containers)
  const millicores = containers.reduce((sum, { resources }) => sum + millicoresOf(resources), 0)
  console.log(`  ${pods.length} pods run, and request ${millicores}m of CPU`)
  assert.ok(millicores <= 1000, "the trial leaves half of a 2-CPU node for the node's own pods")

  for (const [command, output] of Object.entries(ORDINARY))
    assert.match(await release.caller.run('first', bash(command)), output, command)

  await release.caller.run('neighbour', bash('sleep 86399', { run_in_background: true }))
  const processes = await release.caller.run('first', bash('ps -e -o args='))
  assert.match(processes, /^ps -e/m)
  assert.doesNotMatch(processes, /86399|serve/, 'a command sees no other command, nor its worker')
  assert.match(await release.caller.run('neighbour', ['job_list', {}]), /running/)
  await release.caller.run('neighbour', ['job_kill', { job_id: 'job-1' }])

  const report = await helm(['test', 'drover', '--logs', '--timeout', `${PATIENCE_SECONDS}s`])
  assert.match(report, /^ok +sandbox +ran a command, with a \/proc of its own/m)
  console.log('  ordinary commands work and see no others, and helm test passes')
}

function millicoresOf({ requests: { cpu = '0' } = {} }): number {
  return Number.parseFloat(cpu) * (cpu.endsWith('m') ? 1 : 1000)
}
