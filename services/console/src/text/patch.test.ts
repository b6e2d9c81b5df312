import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { compare, filesOf } from './patch.ts'

test('a comparison holds every line of both texts, in order', () => {
  const text = fc
    .array(fc.constantFrom('a', '-- b', '++', '\\', '\n', '\r\n'))
    .map((all) => all.join(''))
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { lines } = compare(before, after)
      const without = (other: string) =>
        lines.flatMap((line) => (line.kind === other ? [] : line.text)).join('\n')
      expect([without('added'), without('removed')]).toEqual([before, after])
    }),
    { seed: 22 },
  )
})

test("a patch's names are unquoted, and a line that looks like a header is a line", () => {
  const name = String.raw`r\303\251sum\303\251.sql`
  const patch = [
    'diff --git a/x.bin b/x.bin\nnew file mode 100644\nindex 0000000..bdc955b',
    'GIT binary patch\nliteral 2\nJcmZQz1ONa700IC2\n\nliteral 0\nHcmV?d00001\n',
    `diff --git "a/${name}" "b/${name}"\n--- "a/${name}"\n+++ "b/${name}"`,
    '@@ -7,1 +7,1 @@\n--- comment\n+++ counter',
    'diff --git a/my file b/my file\ndeleted file mode 100644\n--- a/my file\t\n+++ /dev/null',
    '@@ -1,1 +0,0 @@\n-gone',
    'diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755\n',
  ].join('\n')
  expect(filesOf(patch)).toMatchObject([
    { path: 'x.bin', change: 'added', lines: [{ text: 'Binary file' }] },
    {
      path: 'résumé.sql',
      lines: [
        { kind: 'removed', text: '-- comment', before: 7 },
        { kind: 'added', text: '++ counter', after: 7 },
      ],
    },
    { path: 'my file', change: 'deleted', removed: 1 },
    { path: 'run.sh', lines: [{ text: 'Mode changed from 100644 to 100755' }] },
  ])
})

test.each(['-old\n+new', '@@ -1,5 +1,5 @@\n-cut short'])('%j is not read as a patch', (text) => {
  expect(filesOf(text)).toBeUndefined()
})
