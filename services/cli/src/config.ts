import type { AgentConfig } from '@drover/contracts/agent'
import { DroverError } from '@drover/contracts/errors'
import { childRows, type Environment, loadRow } from '@drover/kernel/load'
import type { Row, Tree } from '@drover/kernel/rows'
import { stringify } from 'yaml'
import { masked } from './masking.ts'
import type { TreeOptions } from './options.ts'
import { serviceEnvironment, servicesIn, treeOf } from './tree.ts'

/** Loads the rows as each service would, without starting them, and returns the errors. */
async function loadErrorsOf(rows: readonly Row[], tree: Tree, env: Environment): Promise<string[]> {
  const checks = rows.flatMap((row) =>
    servicesIn(tree).map(async (service) => {
      try {
        const loaded = await loadRow(row, service, tree.builtIns, env)
        const plugins =
          loaded && row.name === 'drover-harness/agent'
            ? (loaded.config as AgentConfig).plugins
            : []
        return await loadErrorsOf(childRows(row, plugins), tree, env)
      } catch (error) {
        if (error instanceof DroverError) return [error.message]
        throw error
      }
    }),
  )
  return [...new Set((await Promise.all(checks)).flat())]
}

/** Prints the tree and its load errors, and resolves with the exit code. */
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
  const problems = await loadErrorsOf(tree.rows, tree, env)
  for (const problem of problems) console.error(`drover: ${problem}`)
  return problems.length > 0 ? 1 : 0
}
