/**
 * A map for entries that come and go all the time. In a plain one they outlive their deletion: V8 links each table
 * that a Map outgrows to the next, so once one of those is old, all later entries stay until a full collection.
 * A copy every so often breaks that chain.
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

  /** As they stand now: the loop over them may set and delete. */
  entries(): [Key, Value][] {
    return [...this.#entries]
  }

  values(): Value[] {
    return [...this.#entries.values()]
  }
}
