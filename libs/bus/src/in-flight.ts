/**
 * A map for short-lived entries. A plain Map keeps deleted entries alive: V8 links each hash table
 * that a Map outgrows to the next one. Once such a table is in the old generation, all later
 * entries survive until a full collection. Copying the map periodically breaks that chain.
 */
export class InFlight<Key, Value> {
  #entries = new Map<Key, Value>()
  #deletions = 0

  get size(): number {
    return this.#entries.size
  }

  get(key: Key): Value | undefined {
    return this.#entries.get(key)
  }

  set(key: Key, value: Value): void {
    this.#entries.set(key, value)
  }

  delete(key: Key): void {
    this.#entries.delete(key)
    if (++this.#deletions < 64 + 4 * this.#entries.size) return
    this.#entries = new Map(this.#entries)
    this.#deletions = 0
  }

  /** Returns a copy, so the caller may set and delete entries while it iterates. */
  entries(): [Key, Value][] {
    return [...this.#entries]
  }

  values(): Value[] {
    return [...this.#entries.values()]
  }
}
