/**
 * Stores bytes under keys such as `tenant/family/name`. A store from `openObjectStore` retries every
 * operation until it succeeds or its signal aborts.
 */
export interface ObjectStore {
  /** Writes or replaces an object, atomically and durably. */
  put(key: string, data: Uint8Array, signal: AbortSignal): Promise<void>
  /** An object's bytes, in memory that is the caller's, or undefined if there is no such object. */
  get(key: string, signal: AbortSignal): Promise<Uint8Array | undefined>
  /** Deletes an object. It is not an error if there is none. */
  delete(key: string, signal: AbortSignal): Promise<void>
  /** The keys that start with `prefix`, which ends in "/", in no particular order. */
  list(prefix: string, signal: AbortSignal): Promise<string[]>
  /** Closes idle connections. */
  close(): void
}
