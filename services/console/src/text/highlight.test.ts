import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { highlight } from './highlight.ts'

test('highlighting colours code, and changes none of it', () => {
  expect(highlight('const a', 'ts')?.[0]?.[0]).toEqual({ text: 'const', className: 'hljs-keyword' })
  expect(highlight('const a', 'unheard-of')).toBeUndefined()
  const pieces = fc.constantFrom('\n', '\r\n', '"', '`', '/*', '<a>', '&amp;', 'if ', '${', '# ')
  fc.assert(
    fc.property(fc.array(pieces), fc.constantFrom('ts', 'html', 'bash', 'md'), (all, language) => {
      const lines = highlight(all.join(''), language)
      const texts = lines?.map((spans) => spans.map(({ text }) => text).join(''))
      expect(texts).toEqual(all.join('').split('\n'))
    }),
    { seed: 22 },
  )
})
