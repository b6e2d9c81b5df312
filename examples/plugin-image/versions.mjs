import { defineTool, z } from 'drover-harness/plugin'
import semver from 'semver'

export const service = 'tool-executor'
export const inject = ['tools']

export function apply(ctx) {
  ctx.tools.register(
    defineTool({
      name: 'newest_version',
      description: 'Pick the newest of some versions that a semver range allows.',
      input: z.object({ versions: z.array(z.string()), range: z.string() }),
      execute: ({ versions, range }) => semver.maxSatisfying(versions, range) ?? 'None fits.',
    }),
  )
}
