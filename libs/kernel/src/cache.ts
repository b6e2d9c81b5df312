/**
 * Bounds an LRUCache to this many entries. With `max` it would make all its room at once, and wipe the whole of
 * that each time its last entry goes, which a lone session makes happen at every step.
 */
export function upTo(entries: number): { maxSize: number; sizeCalculation(): number } {
  return { maxSize: entries, sizeCalculation: () => 1 }
}
