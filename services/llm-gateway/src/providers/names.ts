/**
 * The maker's own name for a model, without what a cloud or a router adds to it. For example,
 * `us.anthropic.claude-opus-4-6-v1:0` and `anthropic/claude-opus-4.6` are both `claude-opus-4-6`.
 */
export function makersName(name: string): string {
  const bare = name
    .toLowerCase()
    .slice(name.lastIndexOf('/') + 1)
    .replace(/^ft:/, '')
    .replace(/^([a-z-]+\.)?(anthropic|openai)\./, '')
    .replace(/[:@].*/, '')
  return bare.startsWith('claude-') ? bare.replace(/-v\d+$/, '').replaceAll('.', '-') : bare
}
