import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { obey, play } from '../../test/fixture/model.ts'
import { type Stack, startStack, TEST_TOOLS } from '../../test/fixture/stack.ts'
import { isSummary, strictProvider } from '../../test/sessions/strict-provider.ts'

/** Records each folder that is listed, in any service. */
const WITNESS = `import { appendFileSync } from 'node:fs'
  export const service = ['tool-executor', 'api']
  export const inject = ['fs']
  export function apply({ fs }) {
    const list = fs.list.bind(fs)
    fs.list = (workspace, path, page) => (appendFileSync('effects.log', path + '\\n'), list(workspace, path, page))
  }`
const RELEASE = '---\nname: release\ndescription: Cut a release.\n---\nTag it, then push.'

let stack: Stack

beforeAll(async () => {
  const insert = [
    {
      id: 'narrow',
      name: 'drover-harness/agent',
      config: { model: 'strict/8000', tools: { allow: ['skill', 'echo', 'read'] } },
    },
    strictProvider(8000),
    { id: 'witness', name: './witness.ts' },
    { id: 'talker', name: 'drover-harness/agent', config: { tools: { allow: ['echo'] } } },
  ]
  stack = await startStack({
    files: { 'witness.ts': WITNESS },
    patch: [TEST_TOOLS, { insert }],
    processes: [['session-store', 'agent-loop', 'llm-gateway', 'api'], ['tool-executor']],
  })
})
afterEach(() => {
  stack.model.script = obey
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

  test('is not looked for in a session that has only talked, until it can have some', async () => {
    const before = stack.effects()
    for (const session of ['uploads', 'writes'])
      for (const text of ['Hello', 'Again']) await stack.api.run(text, { session })
    expect(stack.effects()).toEqual(before)

    await upload('uploads', { 'AGENTS.md': 'Use tabs.' })
    await stack.api.run(play(['write', { file_path: 'AGENTS.md', content: 'Use tabs.' }]), {
      session: 'writes',
    })
    for (const session of ['uploads', 'writes']) {
      await stack.api.run('And now?', { session })
      expect(system()).toContain('Use tabs.')
    }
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

  test.each([
    ['UTF-16', Buffer.from('\uFEFFDon’t say café.\r\n', 'utf16le')],
    ['Windows-1252', Buffer.from('Don\x92t say caf\xe9.', 'latin1')],
    ['UTF-8 with a stray byte', Buffer.from('Don\x92t say caf\xc3\xa9.', 'latin1')],
  ])('may be saved in %s', async (_, bytes) => {
    const session = await sessionWith({ 'AGENTS.md': bytes, 'skills/a/SKILL.md': bytes })
    await stack.api.run('Hello', { session })
    expect(system()).toMatch(/\n\nDon’t say café\.\n.*- a: Don’t say café\.\n</s)
  })

  test('finds skills in nested, hidden and linked folders, and loads a large one whole', async () => {
    const body = 'Tag it.\n'.repeat(10_000).trim()
    const session = await sessionWith({
      'skills/.curated/ops/tag/SKILL.md': `---\ndescription: For ops.\n---\n${body}`,
      'skills/.curated/web/tag/SKILL.md': 'For the web.',
      'skills/node_modules/other/SKILL.md': 'Not ours.',
      'shared/lint/SKILL.md': 'Lint it.',
    })
    const command = 'ln -s ../shared/lint skills/lint && ln -s . skills/loop'
    await stack.api.run(play(['bash', { command }]), { session })
    const { text } = await stack.api.run(play(['skill', { name: 'tag' }]), { session })
    expect(system()).toContain(
      'loads:\n- lint: Lint it.\n- tag: For ops.\n- .curated/web/tag: For the web.\n<',
    )
    expect(text.endsWith(`\n\n${body}`)).toBe(true)
  })

  test('keeps a manual skill from the model until a user names it', async () => {
    const session = await sessionWith({
      'skills/ship/SKILL.md': '---\ndisable-model-invocation: true\n---\nShip to $0.',
      '.codex/skills/wipe/SKILL.md': 'Wipe it.',
      '.codex/skills/wipe/agents/openai.yaml': 'policy: { allow_implicit_invocation: false }',
    })
    const load = async () =>
      (await stack.api.run(play(['skill', { name: 'ship', args: 'prod' }]), { session })).text
    await stack.api.run('See docs/ship and /shipping', { session })
    expect(await load()).toContain('Only the user may start')
    expect(system()).not.toMatch(/ship|wipe/i)
    await stack.api.run('/ship prod', { session })
    expect(await load()).toContain('Ship to prod.')
  })

  test('keeps a loaded skill whole, and once, through trims and summaries', async () => {
    const rules = Array.from({ length: 200 }, (_, index) => `Rule ${index}.`).join(' ')
    const session = await sessionWith(
      { 'skills/release/SKILL.md': `${RELEASE} ${rules}`, log: 'x'.repeat(2400) },
      { agent: 'narrow' },
    )
    const seen: number[] = []
    stack.model.script = ({ body }) => {
      if (isSummary(body)) return { text: 'SUMMARY' }
      const step = seen.push(JSON.stringify(body.messages).split(rules).length - 1)
      if (step === 1) return { calls: [{ name: 'skill', arguments: { name: 'release' } }] }
      if (step < 12)
        return { calls: [{ name: 'read', arguments: { file_path: 'log', limit: step } }] }
      const calls = [{ name: 'echo', arguments: { text: `${step}`.padEnd(1500, '.') } }]
      return step < 30 ? { calls } : { text: 'Done.' }
    }
    await stack.api.run('Release it', { session })
    expect(seen).toEqual([0, ...Array(29).fill(1)])
    const applied = await stack.api.events(session, 'compaction/applied')
    expect(applied.filter(({ data }) => data.pinned && !data.trim).length).toBeGreaterThan(1)
    expect(applied.some(({ data }) => data.trim)).toBe(true)
  })

  test('that cannot be read is named with the reason, and spoils nothing else', async () => {
    const session = await sessionWith({
      'AGENTS.md': 'x'.repeat(70_000),
      'skills/release/SKILL.md': RELEASE,
      'skills/open/SKILL.md': '---\nname: open',
      'skills/wide/SKILL.md': Buffer.alloc(100),
    })
    await stack.api.run('Hello', { session })
    expect(system()).toMatch(
      /x{1000}\n.*release: Cut.*AGENTS.md: it is larger than 64 KB.*open.* front matter.*wide.*not a text/s,
    )
  })

  test('is read by api when the pool is at zero', async () => {
    await stack.replica('tool-executor').kill('SIGTERM')
    await sessionWith({ 'agents.md': 'Shared rules.' }, { workspace: 'team' })
    expect((await stack.api.run('Hello', { workspace: 'team' })).reason).toBe('completed')
    expect(system()).toContain('Shared rules.')
  })
})
