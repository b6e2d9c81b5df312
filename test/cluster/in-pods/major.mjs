// A plugin in the chart's `plugins`, which imports a package that only the workers' image has.
import { defineTool, z } from 'drover-harness/plugin'
import semver from 'semver'

export const service = 'tool-executor'
export const inject = ['tools']

export function apply(ctx) {
  ctx.tools.register(
    defineTool({
      name: 'major',
      description: "Get a version's first number.",
      input: z.object({ version: z.string() }),
      execute: ({ version }) => `${semver.major(version)}`,
    }),
  )
}
