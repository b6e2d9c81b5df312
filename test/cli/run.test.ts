import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeEach, describe, expect, it } from 'vitest'
import { obey, play, startModel } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { APART, startStack } from '../fixture/stack.ts'
import { DROVER, Home } from './home.ts'

const model = await startModel()
const user = new Home(model)
beforeEach(() => void Object.assign(model, { script: obey, requests: [] }))
afterAll(async () => {
  await user.remove()
  model.stop()
})

const PROJECT = {
  'sum.sh': 'echo $(($1 - $2))\n',
  'test.sh': '[ "$(sh sum.sh 2 3)" = 5 ] && echo PASS || echo FAIL\n',
}
const MEND = play(
  ['bash', { command: 'sh test.sh' }],
  ['read', { file_path: 'sum.sh' }],
  ['edit', { file_path: 'sum.sh', old_string: '-', new_string: '+' }],
  ['bash', { command: 'sh test.sh' }],
)
const never = new Promise(() => {})
const eventsOf = (stdout: string) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))

describe('drover run', () => {
  it('reads, edits and tests a project, and leaves nothing running', async () => {
    for (const [name, text] of Object.entries(PROJECT)) user.write(name, text, user.project)
    const { code, stdout, stderr } = await user.drover(['run', '--session', 'mend', MEND])
    expect(code, stderr).toBe(0)
    expect(stdout).toMatch(/FAIL.*PASS/s)
    expect(stderr.match(/^→ .*/gm)).toEqual([
      '→ bash sh test.sh',
      '→ read sum.sh',
      '→ edit sum.sh',
      '→ bash sh test.sh',
    ])
    expect(readFileSync(join(user.project, 'sum.sh'), 'utf8')).toBe('echo $(($1 + $2))\n')
    expect(readdirSync(user.project)).toEqual(Object.keys(PROJECT))
    for (const { pid } of Object.values(user.servers())) expect(pid).toBeUndefined()
  })

  it('continues a session after everything has restarted, with a task from stdin, and prints its events', async () => {
    const { code, stdout } = await user.drover(
      ['run', '--json', '--session', 'mend', 'look:', '-'],
      { input: '\ufeffpiped' },
    )
    expect(code).toBe(0)
    expect(model.requests[0]).toMatchObject({ prompt: 'look:\n\npiped' })
    expect(JSON.stringify(model.requests[0]!.body.messages)).toContain('PASS')
    const events = eventsOf(stdout)
    expect([events[0].type, events.at(-1).data]).toMatchObject([
      'inbox/added',
      { turn: 2, reason: 'completed' },
    ])
  })

  it('lets a command call a background job, and kills that job when the turn ends', async () => {
    const mark = `served-${randomUUID()}`
    const server = `node -e "http.createServer((_, r) => r.end('${mark}')).listen(3000)"`
    const task = play(
      ['bash', { command: server, run_in_background: true }],
      ['bash', { command: 'until curl -sf localhost:3000; do sleep 0.05; done' }],
    )
    const { code, stdout } = await user.drover(['run', '--session', 'serve', task], {
      env: { DROVER_DRAIN_SECONDS: '600' },
    })
    expect([code, stdout]).toEqual([0, expect.stringContaining(mark)])
    expect(execFileSync('ps', ['-eww', '-o', 'args']).toString()).not.toContain(mark)
    const next = await user.drover(['run', '--session', 'serve', play(['job_list'])])
    expect(JSON.stringify(model.requests.at(-1)!.body.messages), next.stderr).toContain(
      'job-1 was killed: `drover run` ended',
    )
  })

  it("merges isolated subagents' changes into the directory, apart from what git ignores", async () => {
    const files = {
      list: '1\n2\n3\n',
      same: 'base\n',
      old: '',
      '.gitignore': '.env',
      '.env': 'mine',
    }
    for (const [name, text] of Object.entries(files)) user.write(name, text, user.project)
    const child = (command: string): [string, object] => [
      'subagent',
      { description: 'Edit', isolated: true, prompt: play(['bash', { command }]) },
    ]
    const task = play([
      child(
        'sed -i s/1/one/ list; echo a > same; rm old; mkdir bin; touch bin/go; chmod +x bin/go',
      ),
      child('sed -i s/3/three/ list; echo b > same; echo x > .env; git init -q; ln -s list link'),
    ])
    // Neither child may end before both have their copies.
    const started = () => model.requests.filter(({ prompt }) => prompt !== task).length >= 2
    model.script = async (request) => {
      if (request.prompt !== task) await until('both children', started)
      return obey(request)
    }
    const { code, stdout, stderr } = await user.drover(['run', task])
    expect(code, stderr).toBe(0)
    const read = (path: string) => readFileSync(join(user.project, path), 'utf8')
    expect([read('list'), read('.env')], stdout).toEqual(['one\n2\nthree\n', 'mine'])
    expect(statSync(join(user.project, 'bin/go')).mode & 0o100).toBe(0o100)
    expect(readdirSync(user.project).filter((name) => /^(old|link|\.git)$/.test(name))).toEqual([])
    expect(stdout).toContain('- "link"')
    const [, aside] = /- "same"\nIts versions are under (\S+)\./.exec(stdout) ?? []
    expect([read('same'), read(`${aside}same`)].sort()).toEqual(['a\n', 'b\n'])
  })

  it('keeps the text of a failed attempt out of a piped answer', async () => {
    model.script = ({ response }) => {
      if (model.requests.length > 1) return 'The answer.'
      response
        .writeHead(200)
        .end(`data: ${JSON.stringify({ choices: [{ delta: { content: 'Half a' } }] })}\n\n`)
    }
    expect(await user.drover(['run', 'hi'])).toMatchObject({ code: 0, stdout: 'The answer.\n' })
  })

  it('cancels on Ctrl-C, while another run beside it fails with its cause', async () => {
    model.script = ({ prompt }) =>
      prompt === 'wait'
        ? { text: 'So far', hold: never }
        : { status: 401, error: { message: 'bad key' } }
    const waiting = user.start(['run', '--json', 'wait'])
    await until('the request', () => model.requests.length)
    expect(await user.drover(['run', 'hi'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('bad key'),
    })
    waiting.child.kill('SIGINT')
    const { code, stdout } = await waiting.done
    expect([code, eventsOf(stdout).at(-1).data.reason]).toEqual([130, 'cancelled'])
  })

  it('finishes the turn of a run that was killed, and then takes its own', async () => {
    model.script = (request) => (model.requests.length === 1 ? { hold: never } : obey(request))
    const killed = user.start(['run', '--session', 'killed', 'first'])
    await until('the request', () => model.requests.length)
    killed.child.kill('SIGKILL')
    await user.stopped()
    expect(await user.drover(['run', '--session', 'killed', 'second'])).toMatchObject({
      code: 0,
      stdout: 'You said: second\n',
      stderr: expect.stringContaining('last turn was cut short'),
    })
    expect(JSON.stringify(model.requests.at(-1)!.body.messages)).toContain('You said: first')
  })

  const careful = user.write('careful.yml', [
    { id: 'default', config: { tools: { ask: ['bash'] } } },
  ])

  const colours = {
    questions: [{ question: 'Which?', options: [{ label: 'red' }, { label: 'green' }] }],
  }

  it('denies an approval, and leaves a question unanswered, where there is no terminal', async () => {
    const task = play(['bash', { command: 'touch denied' }], ['ask_user_question', colours])
    const { code, stdout } = await user.drover(['run', '--patch', careful, task])
    expect([code, stdout]).toEqual([0, expect.stringContaining('no terminal')])
    expect(readdirSync(user.project)).not.toContain('denied')
  })

  // The options of `script` differ elsewhere.
  it.runIf(process.platform === 'linux')(
    'streams, and asks approvals and questions, on a terminal',
    async () => {
      const end = Promise.withResolvers()
      model.script = (request) =>
        request.results.length < 3 ? obey(request) : { text: 'Streamed', hold: end.promise }
      const TASK = play(
        ['bash', { command: 'echo $((6 * 7))' }],
        ['bash', { command: 'touch denied' }],
        ['ask_user_question', colours],
      )
      const terminal = user.start(['-qec', '"$DROVER" run --patch "$PATCH" "$TASK"', '/dev/null'], {
        program: ['script'],
        env: { DROVER, PATCH: careful, TASK },
      })
      for (const [index, answer] of ['y', 'not that'].entries()) {
        await terminal.shows('Allow this call?', index + 1)
        terminal.child.stdin.write(`${answer}\n`)
      }
      await terminal.shows('your own answer')
      terminal.child.stdin.write('2\n')
      await terminal.shows('Streamed')
      end.resolve(undefined)
      expect((await terminal.done).code).toBe(0)
      expect(model.requests.at(-1)!.results).toEqual(
        ['42', 'not that', 'green'].map((text) => expect.stringContaining(text)),
      )
    },
  )

  it('shows a whole turn with the demo model when there is no provider', async () => {
    user.write('README.md', '# Sums\n', user.project)
    const env = { DROVER_MODEL: undefined, OPENAI_API_KEY: undefined, OPENAI_BASE_URL: undefined }
    const events = eventsOf((await user.drover(['run', '--json', 'hi'], { env })).stdout)
    const of = (wanted: string) =>
      events.filter(({ type }) => type === wanted).map(({ data }) => data)
    expect(of('tool/call')).toMatchObject([{ name: 'bash' }, { name: 'read' }])
    for (const { text } of of('assistant/message'))
      expect(text).toMatch(/scripted offline model.*DEEPSEEK_API_KEY/)
    expect(of('assistant/message').at(-1).text).toContain('# Sums')
  })

  it('names an unknown agent, and the agents that there are', async () => {
    const stderr = expect.stringMatching(/^drover: there is no agent "nobody".*default/)
    expect(await user.drover(['run', '--agent', 'nobody', 'hi'])).toMatchObject({ code: 1, stderr })
  })
})

it('mends the same project over HTTP, with five processes', async () => {
  const stack = await startStack({ processes: APART })
  try {
    await stack.api.ok('POST', '/v1/sessions', { id: 'mend' })
    const bytes = { 'content-type': 'application/octet-stream' }
    for (const [name, text] of Object.entries(PROJECT))
      await stack.api.ok('PUT', `/v1/sessions/mend/files/${name}`, text, bytes)
    expect((await stack.api.run(MEND, { session: 'mend' })).text).toMatch(/FAIL.*PASS/s)
    expect(await (await stack.api.fetch('GET', '/v1/sessions/mend/files/sum.sh')).text()).toBe(
      'echo $(($1 + $2))\n',
    )
  } finally {
    await stack.stop()
  }
})
