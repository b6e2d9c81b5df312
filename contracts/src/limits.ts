const KB = 1024
/** One mebibyte, in bytes. */
export const MB = 1024 * KB

/** The fixed limits on sizes and counts. */
export const LIMITS = {
  /** A JSON request body. */
  bodyBytes: 16 * MB,
  /** One event's data, serialised. */
  eventBytes: 24 * MB,
  /** A session's or a message's metadata, serialised. It travels with every tool call. */
  metadataBytes: 16 * KB,
  /** Levels of nesting in JSON that a caller supplies. */
  jsonDepth: 64,
  /** Pending messages in one session's inbox. Its loop keeps them all in memory. */
  inboxMessages: 10_000,
  /** The total size of the pending messages in one session's inbox. */
  inboxBytes: 64 * MB,
  /** Tool calls in one reply of a model. */
  replyCalls: 4096,
  /** The tools that a caller gives a session, a run or a message. */
  callerTools: 128,
  /** Their definitions together, serialised. A session's travel with all of its work. */
  callerToolBytes: 128 * KB,
  /** Events in one page of a log. */
  pageEvents: 1000,
  /** A page of a log ends early once it is this large. */
  pageBytes: 4 * MB,
  /** A body, a page or a response up to this size never waits for memory. */
  smallBytes: 64 * KB,
  /** Larger work is queued as a reference, and its consumer reads the rest from the store. */
  inlineBytes: 256 * KB,
} as const
