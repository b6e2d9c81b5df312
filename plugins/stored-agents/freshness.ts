/**
 * No replica chooses a version from a listing that is older than this. The store announces each
 * change, so this is the delay only for a replica that missed the announcement.
 */
export const FRESH_MS = 1000
