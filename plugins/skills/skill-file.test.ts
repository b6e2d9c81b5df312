import { expect, test } from 'vitest'
import { parseSkill } from './skill-file.ts'

const skill = (frontMatter: string) =>
  parseSkill(`---\n${frontMatter}\n---\n\nDo it.\n\n---\n\nThen stop.\n`, 'folder')

test('a skill is its front matter and all that follows', () => {
  expect(skill('name: release\ndescription: Cut one.\nlicense: MIT')).toEqual({
    name: 'release',
    description: 'Cut one.',
    body: 'Do it.\n\n---\n\nThen stop.',
  })
})

test.each([
  ['description: >\n  Cut\n  one.', { name: 'folder', description: 'Cut one.' }],
  ['description:\u00a0Cut\u00a0one.', { description: 'Cut one.' }],
  ['Name: 1.10\nDescription: "Cut: one."', { name: '1.10', description: 'Cut: one.' }],
  [
    'description: Use when: a C# release, #1, is due',
    { description: 'Use when: a C# release, #1, is due' },
  ],
  [
    'description: Use when: a release\n  is due\nname: x',
    { name: 'x', description: 'Use when: a release is due' },
  ],
])('%j is read as it was meant', (frontMatter, expected) => {
  expect(skill(frontMatter)).toMatchObject(expected)
})

test.each([
  ['# Release\n---\ndescription: x\n---', /must start with front matter/],
  ['---\ndescription: x', /must start with front matter/],
  ['---\n---\nText', /no `description`/],
  ['---\ndescription: x\ndescription: y\n---', /not valid YAML: Map keys must be unique/],
])('%j is refused with the reason', (text, reason) => {
  expect(() => parseSkill(text, 'folder')).toThrow(reason)
})
