/** A JSON file stands in for the monitoring and the deployment of a real service. */
import { readFile, writeFile } from 'node:fs/promises'
import { type Context, defineTool, ToolError, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools']
export const Config = z.object({ file: z.string() })

/** The releases that have been deployed. The last one is running. */
const Releases = z.array(z.object({ version: z.string(), errorRate: z.number() })).min(1)

export function apply({ tools }: Context, { file }: z.infer<typeof Config>): void {
  const read = async () => Releases.parse(JSON.parse(await readFile(file, 'utf8')))

  tools.register(
    defineTool({
      name: 'check_service',
      description: "Get the checkout service's version, and the share of its requests that fail.",
      input: z.object({}),
      optIn: true,
      idempotent: true,
      execute: async () => (await read()).at(-1),
    }),
  )

  tools.register(
    defineTool({
      name: 'roll_back',
      description: 'Take a version of the checkout service out, and run the one before it.',
      input: z.object({ version: z.string().describe('The version that is running') }),
      optIn: true,
      async execute({ version }) {
        const releases = await read()
        const [running, previous] = [releases.pop(), releases.at(-1)]
        // An approval may come late, when somebody has deployed or rolled back already.
        if (running?.version !== version)
          throw new ToolError('CONFLICT', `${running?.version} is running, and not ${version}.`)
        if (!previous) throw new ToolError('CONFLICT', 'There is no earlier version.')
        await writeFile(file, JSON.stringify(releases))
        return `Rolled back to ${previous.version}.`
      },
    }),
  )
}
