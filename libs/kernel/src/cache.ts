/**
 * Options that limit an LRUCache to this many entries. The `max` option would preallocate its
 * arrays, and refill them each time that the cache becomes empty. With one active session, that
 * happens at every step.
 */
export function upTo(entries: number): { maxSize: number; sizeCalculation(): number } {
  return { maxSize: entries, sizeCalculation: () => 1 }
}
