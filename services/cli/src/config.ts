import type { AgentConfig } from '@drover/contracts/agent'
import { DroverError } from '@drover/contracts/errors'
import { childRows, type Environment, loadRow } from '@drover/kernel/load'
import type { Row, Tree } from '@drover/kernel/rows'
import { stringify } from 'yaml'
import { masked } from './masking.ts'
import type { TreeOptions } from './options.ts'
import { serviceEnvironment, servicesIn, treeOf } from './tree.ts'

/** Loads the rows as each service would, and starts none of them. */
async function faultsOf(rows: readonly Row[], tree: Tree, env: Environment): Promise<string[]> {
  const checks = rows.flatMap((row) =>
    servicesIn(tree).map(async (service) => {
      try {
        const loaded = await loadRow(row, service, tree.builtIns, env)
        const plugins =
          loaded && row.name === 'drover-harness/agent'
            ? (loaded.config as AgentConfig).plugins
            : []
        return await faultsOf(childRows(row, plugins), tree, env)
      } catch (error) {
        if (error instanceof DroverError) return [error.message]
        throw error
      }
    }),
  )
  return [...new Set((await Promise.all(checks)).flat())]
}

/** Resolves with the exit code. */
export async function printConfig(options: TreeOptions & { json?: boolean }): Promise<number> {
  const env = serviceEnvironment()
  const tree = treeOf(options)
  const rows = tree.rows.map(({ id, name, layer, disabled, config }) => ({
    id,
    name,
    layer,
    disabled,
    config: masked(config, env),
  }))
  console.log(
    options.json ? JSON.stringify(rows, null, 2) : stringify(rows, { lineWidth: 0 }).trimEnd(),
  )
  const faults = await faultsOf(tree.rows, tree, env)
  for (const fault of faults) console.error(`drover: ${fault}`)
  return faults.length > 0 ? 1 : 0
}
