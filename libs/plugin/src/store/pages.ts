import type { Page } from '@drover/contracts/sessions'

/**
 * Makes a page of at most `limit` items. Select `limit + 1` rows: the extra one shows that there is
 * a next page, which starts after the cursor of this page's last row.
 *
 * @example
 * const rows = await query.where('id', '>', after).orderBy('id').limit(limit + 1).execute()
 * return paginate(rows, limit, { itemOf: reminderOf, cursorOf: ({ id }) => id })
 */
export function paginate<Row, Item>(
  rows: readonly Row[],
  limit: number,
  { itemOf, cursorOf }: { itemOf(row: Row): Item; cursorOf(row: Row): string },
): Page<Item, string> {
  const last = rows.length > limit ? rows[limit - 1] : undefined
  return {
    items: rows.slice(0, limit).map((row) => itemOf(row)),
    next: last === undefined ? null : cursorOf(last),
  }
}
