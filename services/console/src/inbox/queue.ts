import type { InboxEntry } from '@drover/client'

/** A line of the inbox. It keeps its place after its call has stopped waiting. */
export interface Row extends InboxEntry {
  isSettled?: boolean
}

/**
 * Brings the rows up to date without moving any of them. Those that no longer wait are marked, and
 * new ones go at the end, oldest first.
 */
export function updateRows(rows: readonly Row[], waiting: readonly InboxEntry[]): Row[] {
  const added = new Map(waiting.map((entry) => [entry.id, entry]))
  const kept = rows.map((row) => {
    const entry = added.get(row.id)
    added.delete(row.id)
    return entry ?? (row.isSettled ? row : { ...row, isSettled: true })
  })
  const byAge = (a: Row, b: Row): number =>
    Number(a.askedAt > b.askedAt) - Number(a.askedAt < b.askedAt)
  return [...kept, ...[...added.values()].sort(byAge)]
}

/** The first row after this one that still waits. The search wraps around. */
export function nextWaiting(rows: readonly Row[], id: string | undefined): Row | undefined {
  const at = rows.findIndex((row) => row.id === id)
  const waits = (row: Row): boolean => !row.isSettled && row.id !== id
  return rows.find((row, index) => index > at && waits(row)) ?? rows.find(waits)
}

/** What a row is filed under in the filter: its tool, or that it is a question. */
export function topicOf({ name }: InboxEntry): string {
  return name ?? 'Questions'
}

export interface Filters {
  /** Words in any order. */
  q?: string
  tool?: string
  agent?: string
}

export function filterRows(rows: readonly Row[], { q = '', tool, agent }: Filters): Row[] {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean)
  return rows.filter((row) => {
    if ((tool && topicOf(row) !== tool) || (agent && row.agent !== agent)) return false
    if (words.length === 0) return true
    const text = [row.name, row.preview, row.title, row.session, row.agent, row.principal]
      .join(' ')
      .toLowerCase()
    return words.every((word) => text.includes(word))
  })
}
