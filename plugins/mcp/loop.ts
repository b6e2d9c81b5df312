import type { Context } from '@drover/plugin'

/** Lets `tools.ask` and `tools.deny` name an MCP server's tools while that server is down. */
export function apply(ctx: Context): void {
  ctx.on('catalog/optional-tools', (names) => void names.push('mcp__*'))
}
