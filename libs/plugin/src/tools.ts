/** Whether `name` equals one of the patterns. A pattern that ends in `*` matches by prefix. */
export function matchesAny(patterns: readonly string[] | undefined, name: string): boolean {
  return (
    patterns?.some((pattern) =>
      pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
    ) ?? false
  )
}
