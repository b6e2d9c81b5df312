import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { nextWaiting, type Row, updateRows } from './queue.ts'

const entry = (number: number): any => ({ id: `${number}`, askedAt: `${number % 7}` })
const ids = (rows: readonly Row[]) => rows.map(({ id }) => id)

test('no row moves or vanishes, and exactly the waiting ones are open, whatever the server lists', () => {
  const listings = fc.array(fc.uniqueArray(fc.nat(20)))
  fc.assert(
    fc.property(listings, (lists) => {
      let rows: Row[] = []
      for (const list of lists) {
        const waiting = list.map(entry)
        const updated = updateRows(rows, waiting)
        expect(ids(updated).slice(0, rows.length)).toEqual(ids(rows))
        expect(ids(updated.filter(({ isSettled }) => !isSettled)).sort()).toEqual(
          ids(waiting).sort(),
        )
        rows = updated
      }
    }),
    { seed: 1 },
  )
})

test('the next one skips what is settled, and wraps around', () => {
  const rows = updateRows([0, 1, 2, 3].map(entry), [0, 2].map(entry))
  expect(['0', '2', '3'].map((id) => nextWaiting(rows, id)?.id)).toEqual(['2', '0', '0'])
  expect(nextWaiting(rows.slice(0, 2), '0')).toBeUndefined()
})
