import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { highlighterOf } from './highlight.ts'

test('highlighting colours code, and changes none of it', async () => {
  const highlighters = await Promise.all(['ts', 'HTML', 'bash', 'md'].map(highlighterOf))
  expect(highlighters[0]?.('const a')[0]?.[0]).toEqual({ text: 'const', className: 'hljs-keyword' })
  expect(await highlighterOf('unheard-of')).toBeUndefined()
  const pieces = fc.constantFrom('\n', '\r\n', '"', '`', '/*', '<a>', '&amp;', 'if ', '${', '# ')
  fc.assert(
    fc.property(fc.array(pieces), fc.constantFrom(...highlighters), (all, highlight) => {
      const lines = highlight?.(all.join(''))
      const texts = lines?.map((spans) => spans.map(({ text }) => text).join(''))
      expect(texts).toEqual(all.join('').split('\n'))
    }),
    { seed: 22 },
  )
})
