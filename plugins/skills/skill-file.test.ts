import { expect, test } from 'vitest'
import { fillIn } from './placeholders.ts'
import { isManualForCodex, parseSkill } from './skill-file.ts'

const skill = (frontMatter: string) =>
  parseSkill(`---\n${frontMatter}\n---\n\nDo it.\n\n---\n\nThen stop.\n`, 'folder')

test('a skill is its front matter and all that follows', () => {
  expect(skill('name: release\ndescription: Cut one.\nlicense: MIT')).toEqual({
    name: 'release',
    description: 'Cut one.',
    isManual: false,
    parameters: [],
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
  ['argument-hint: [file] [to: x]\ndescription: Cut.', { description: 'Cut.' }],
  ['description: [Beta] "Cut" one', { description: '[Beta] "Cut" one' }],
  ['description: "Cut" one', { description: '"Cut" one' }],
  ['description: "Cut \\"one\\"" # short', { description: 'Cut "one"' }],
  ['description: |\n\tCut\n\tone.', { description: 'Cut one.' }],
  ['  name: x # short\n  description:\n    Cut.', { name: 'x', description: 'Cut.' }],
  ['description: Cut.\n# Why\nmetadata:\n  name: y', { name: 'folder', description: 'Cut.' }],
  ['description: Cut.\nwhen_to_use: On Fridays.', { description: 'Cut. On Fridays.' }],
  ['name: x', { description: 'Do it.' }],
  ['disable-model-invocation: true # risky', { isManual: true }],
  ['disable-model-invocation: "Yes"', { isManual: true }],
  ['disable-model-invocation: false\nuser-invocable: false', { isManual: false }],
  ['arguments:\n  - issue\n  - branch', { parameters: ['issue', 'branch'] }],
])('%j is read as it was meant', (frontMatter, expected) => {
  expect(skill(frontMatter)).toMatchObject(expected)
})

test.each([
  ['# Release\n\nCut one,\nthen rest.\n\nMore.', 'Cut one, then rest.'],
  ['<!-- MIT -->\n\n--- \ndescription: Cut.\n---', 'Cut.'],
])('%j has the description %j', (text, description) => {
  expect(parseSkill(text, 'folder').description).toBe(description)
})

test.each([
  ['---\ndescription: x', /must end with/],
  ['---\n---\n', /no description/],
])('%j is refused with the reason', (text, reason) => {
  expect(() => parseSkill(text, 'folder')).toThrow(reason)
})

test("Codex's policy is read from its own file", () => {
  const policies = [
    'policy:\n  allow_implicit_invocation: false',
    '# allow_implicit_invocation: false',
    'policy: { allow_implicit_invocation: true }',
    '',
  ]
  expect(policies.map(isManualForCodex)).toEqual([true, false, false, false])
})

test.each([
  ['Fix $ARGUMENTS.', '$& $0', 'Fix $& $0.'],
  ['$1, $ARGUMENTS[0], $issue, $2', '"a b" c', 'c, a b, a b, $2'],
  ["awk '{print $1}' $HOME \\$1 $constructor", '', "awk '{print $1}' $HOME \\$1 $constructor"],
  [`Pay \\$0.50 in \${DIR} \${HOME}`, 'now', `Pay $0.50 in /d \${HOME}\n\nARGUMENTS: now`],
])('%j with the arguments %j is filled in', (body, given, filled) => {
  expect(fillIn({ body, parameters: ['issue'] }, given, new Map([['DIR', '/d']]))).toBe(filled)
})
