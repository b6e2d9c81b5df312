import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { play } from '../../test/fixture/model.ts'
import { type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'

/** Records each folder that is listed, in any service. */
const WITNESS = `import { appendFileSync } from 'node:fs'
  export const service = ['tool-executor', 'api']
  export const inject = ['fs']
  export function apply({ fs }) {
    const list = fs.list.bind(fs)
    fs.list = (workspace, path) => (appendFileSync('effects.log', path + '\\n'), list(workspace, path))
  }`
const RELEASE = '---\nname: release\ndescription: Cut a release.\n---\nTag it, then push.'

let stack: Stack

beforeAll(async () => {
  const insert = [
    { id: 'witness', name: './witness.ts' },
    { id: 'talker', name: 'drover-harness/agent', config: { tools: { allow: ['echo'] } } },
  ]
  stack = await startStack({
    files: { 'witness.ts': WITNESS },
    patch: [TEST_TOOLS, { insert }],
    processes: [['session-store', 'agent-loop', 'llm-gateway', 'api'], ['tool-executor']],
  })
})
afterAll(() => stack?.stop())

async function upload(session: string, files: Record<string, string | Uint8Array>) {
  for (const [path, body] of Object.entries(files))
    await stack.api.ok('PUT', `/v1/sessions/${session}/files/${path}`, body)
}

async function sessionWith(
  files: Record<string, string | Uint8Array>,
  request = {},
): Promise<string> {
  const { id } = await stack.api.ok('POST', '/v1/sessions', request)
  await upload(id, files)
  return id
}

const system = (): string =>
  stack.model.requests.at(-1)!.body.messages.find(({ role }) => role === 'system')?.content ?? ''

describe("a workspace's guidance", () => {
  test('is shown from the first request as it was written, logged, and read once a turn', async () => {
    const session = await sessionWith({
      'AGENTS.md': '\uFEFFUse tabs, {{tenant}}.\r\nNo $& either.\r\n',
    })
    const before = stack.effects().length
    await stack.api.run(play(['echo', { text: 'a' }], ['echo', { text: 'b' }]), { session })
    const headers = await stack.api.events(session, 'request/header')
    expect(headers.map(({ data }) => data.system)).toEqual([system()])
    expect(system()).toContain('\n\nUse tabs, {{tenant}}.\nNo $& either.\n<')
    expect(stack.effects().slice(before)).toEqual(['.'])

    await upload(session, { 'AGENTS.md': 'Use spaces.' })
    await stack.api.run('Again', { session })
    expect(system()).toContain('Use spaces.')
    expect(system()).not.toContain('Use tabs')
  })

  test('is not looked for in a new workspace, or for an agent without file tools', async () => {
    const session = await sessionWith({ 'AGENTS.md': 'Use tabs.' }, { agent: 'talker' })
    const before = stack.effects()
    await stack.api.run(play(['echo', { text: 'a' }]))
    await stack.api.run('Hello', { session })
    expect(system()).not.toContain('Use tabs')
    expect(stack.effects()).toEqual(before)
  })

  test('lists skills, whose instructions come only when the model asks', async () => {
    const session = await sessionWith({
      '.agents/skills/release/SKILL.md': RELEASE,
      '.claude/skills/release/SKILL.md': RELEASE.replace('Cut', 'Shadowed'),
      'skills/review/skill.md': '---\ndescription: Review it.\n---\nBe kind.',
    })
    const { text } = await stack.api.run(
      play(['skill', { name: 'release' }], ['skill', { name: '../review' }]),
      { session },
    )
    expect(system()).toContain('- release: Cut a release.\n- review: Review it.\n<')
    expect(system()).not.toContain('Tag it')
    expect(text).toMatch(
      /\.agents\/skills\/release.*Tag it, then push\.\n.*The skills are: release, review\./s,
    )
  })

  test('that cannot be read is named with the reason, and spoils nothing else', async () => {
    const session = await sessionWith({
      'AGENTS.md': 'x'.repeat(70_000),
      'skills/release/SKILL.md': RELEASE,
      'skills/bare/SKILL.md': 'Just text.',
      'skills/wide/SKILL.md': Buffer.from(`\uFEFF${RELEASE}`, 'utf16le'),
    })
    await stack.api.run('Hello', { session })
    expect(system()).toMatch(
      /release: Cut.*AGENTS.md: it is larger than 64 KB.*bare.* front matter.*wide.*utf-8/is,
    )
  })

  test('is read by api when the pool is at zero', async () => {
    await stack.replica('tool-executor').kill('SIGTERM')
    await sessionWith({ 'agents.md': 'Shared rules.' }, { workspace: 'team' })
    expect((await stack.api.run('Hello', { workspace: 'team' })).reason).toBe('completed')
    expect(system()).toContain('Shared rules.')
  })
})
