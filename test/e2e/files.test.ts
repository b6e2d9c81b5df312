import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

const TOKEN = 'tenant-token-4f1c9b2e'
const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

let stack: Stack
let api: Api
let origin: string
let unlisted: string
const hits: string[] = []

/** One serves a repository by git's dumb protocol, to whoever has the token. The other must never be reached. */
const servers = [0, 1].map((index) =>
  createServer(({ url = '', headers }, response) => {
    hits.push(`${index} ${url}`)
    if (!url.startsWith('/repo')) return void response.end('hello from the server')
    if (headers.authorization !== `Basic ${btoa(`me:${TOKEN}`)}`)
      return void response.writeHead(401, { 'www-authenticate': 'Basic' }).end()
    const file = join(stack.dir, 'repo/.git', url.slice('/repo'.length).split('?')[0]!)
    existsSync(file) ? response.end(readFileSync(file)) : response.writeHead(404).end()
  }),
)

beforeAll(async () => {
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')))
  ;[origin, unlisted] = servers.map(
    (server) => `127.0.0.1:${(server.address() as AddressInfo).port}`,
  ) as [string, string]
  const agents = {
    reader: { sandbox: { mode: 'read-only' } },
    unconfined: { sandbox: { mode: 'none' } },
    confined: { pool: 'confined' },
    pod: { pool: 'pod', sandbox: { mode: 'none' } },
    online: { sandbox: { network: [origin] } },
    cloner: {
      setup: {
        command: `git clone -q http://me:$REPO_TOKEN@${origin}/repo .; echo x >> runs`,
        network: [origin],
        credentials: ['REPO_TOKEN'],
      },
    },
    patient: {
      setup: {
        command:
          'echo $REPO_TOKEN > plain; printf user:$REPO_TOKEN | base64 > encoded; until test -e go; do sleep 0.05; done',
        credentials: ['REPO_TOKEN'],
      },
    },
    unlucky: {
      setup: { command: 'touch half; echo $REPO_TOKEN; test -e go', credentials: ['REPO_TOKEN'] },
    },
  }
  stack = await startStack({
    processes: [
      ['session-store', 'agent-loop', 'llm-gateway', 'api'],
      ['tool-executor'],
      ['tool-executor'],
    ],
    env: { REPO_TOKEN: 'not-this-tenants', REPO_TOKEN__default: TOKEN },
    files: { 'repo/README.md': 'cloned\n' },
    patch: [
      {
        insert: Object.entries(agents).map(([id, config]) => ({
          id,
          name: 'drover-harness/agent',
          config,
        })),
      },
      { id: 'subprocess', config: { memoryMegabytes: 200, processes: 40 } },
      { id: 'sandbox', config: { fileMegabytes: 8 } },
      { id: 'bash-tool', config: { outputMegabytes: 4, keepKilobytes: 8 } },
      { id: 'file-routes', config: { uploadMegabytes: 2 } },
    ],
  })
  api = stack.api
  const commit =
    'git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm one; git update-server-info'
  execFileSync('sh', ['-ec', commit], { cwd: join(stack.dir, 'repo') })
})
afterAll(async () => {
  for (const server of servers) server.close().closeAllConnections()
  await stack?.stop()
})

let sessions = 0
const fresh = async (more = {}): Promise<string> =>
  (await api.ok('POST', '/v1/sessions', { id: `s${++sessions}`, ...more })).id

/** One turn of these calls, a step each, and their results. */
async function turn(session: string, ...calls: Parameters<typeof play>): Promise<any[]> {
  const before = (await api.events(session, 'tool/result')).length
  expect(await api.run(play(...calls), { session })).toMatchObject({ reason: 'completed' })
  return (await api.events(session, 'tool/result')).slice(before).map(({ data }) => data)
}
const bash = (command: string, more = {}): [string, object] => ['bash', { command, ...more }]
const read = (file_path: string, more = {}): [string, object] => ['read', { file_path, ...more }]
const write = (file_path: string, content: string): [string, object] => [
  'write',
  { file_path, content },
]
const edit = (file_path: string, old_string: string, new_string: string): [string, object] => [
  'edit',
  { file_path, old_string, new_string },
]
/** Where the workers' caches have a file of this name. */
const cached = (name: string) => globSync(join(stack.dir, 'workspaces/.cache/*/*/files', name))
const codes = (results: any[]) => results.map(({ code }) => code ?? 'ok')
const put = (session: string, path: string, body: string | Uint8Array) =>
  api.send('PUT', `/v1/sessions/${session}/files/${path}`, body)
async function get(session: string, path: string): Promise<string | number> {
  const response = await api.fetch('GET', `/v1/sessions/${session}/files/${path}`)
  return response.ok ? response.text() : response.status
}

describe('the tools', () => {
  test('find, read, edit and test a project', async () => {
    const session = await fresh()
    await put(session, 'src/add.js', 'exports.add = (a, b) => a - b\n')
    await put(
      session,
      'add.test.js',
      "require('node:assert').equal(require('./src/add.js').add(1, 2), 3)\n",
    )
    await put(session, '.gitignore', 'build/\n')
    await put(session, 'build/add.js', 'a - b\n')
    const results = await turn(
      session,
      [
        ['glob', { pattern: '**/*.js' }],
        ['grep', { pattern: 'a - b' }],
        ['glob', { pattern: '*', path: 'build' }],
      ].map((call) => call as any),
      read('/workspace/src/add.js'),
      edit('src/add.js', 'a - b', 'a + b'),
      bash('node --test >/dev/null; echo status $? >/dev/stderr; exit 3'),
      ['grep', { pattern: '(' }],
    )
    expect(
      results
        .slice(0, 3)
        .map(({ content }) => content)
        .sort(),
    ).toEqual([
      'add.test.js\nsrc/add.js',
      'build/add.js',
      'src/add.js:1:exports.add = (a, b) => a - b',
    ])
    expect(results[3].content).toBe('1\texports.add = (a, b) => a - b')
    expect(results[4].presentation).toMatchObject({
      kind: 'diff',
      path: 'src/add.js',
      patch: expect.stringContaining('\n+exports'),
    })
    expect(results[5]).toMatchObject({
      isError: false,
      content: 'status 0\n[exit code: 3]',
      presentation: { kind: 'terminal', exitCode: 3 },
    })
    expect(results[6]).toMatchObject({
      code: 'SEARCH_FAILED',
      content: expect.stringContaining('unclosed group'),
    })
    expect(stack.model.requests.at(-1)!.body.messages[0].content).toContain(
      'Your workspace is /workspace.',
    )
  })

  test('pass over ignored folders when asked for all under a folder', async () => {
    const session = await fresh()
    await put(session, '.gitignore', 'node_modules\n')
    for (const path of ['app/a.js', 'app/node_modules/b.js', 'other.js'])
      await put(session, path, 'found\n')
    const results = await turn(
      session,
      ['glob', { pattern: 'app/**' }],
      ['grep', { pattern: 'found', include: '/workspace/app/**/*' }],
      ['glob', { pattern: 'missing/**' }],
    )
    expect(results.map(({ content }) => content)).toEqual([
      'app/a.js',
      'app/a.js:1:found',
      'No files found.',
    ])
  })

  test('find odd names, and take patterns as models write them', async () => {
    const results = await turn(
      await fresh(),
      bash(`mkdir -p 'app/[id]'; echo x | tee 'app/[id]/page.tsx' $'two\\nlines.txt' other.md`),
      ['glob', { pattern: 'app/[id]/*.tsx' }],
      ['grep', { pattern: 'x', include: '*.tsx, *.txt' }],
      write('~/notes', ''),
      bash('ls -d ./~ 2>/dev/null; getent protocols tcp'),
    )
    expect(results.slice(1).map(({ code, content }) => code ?? content)).toEqual([
      'app/[id]/page.tsx',
      'app/[id]/page.tsx:1:x\ntwo\nlines.txt:1:x',
      'FORBIDDEN',
      existsSync('/etc/protocols') ? expect.stringMatching(/^tcp/) : '[exit code: 2]',
    ])
  })

  test('find a name that differs only in its spaces or Unicode form, and suggest a near one', async () => {
    const session = await fresh()
    const [real, typed] = ['re\u0301sume\u0301s/9.41\u202fAM.txt', 'r\u00e9sum\u00e9s/9.41 AM.txt']
    await put(session, real, '\uFEFFone\r\n')
    await put(session, 'a b', 'plain')
    const results = await turn(
      session,
      read(typed),
      write(typed, 'two\n'),
      edit(`/workspace/${typed}`, 'two', 'three'),
      ['glob', { pattern: 'r\u00e9sum\u00e9s/* AM.txt' }],
      ['grep', { pattern: 'three', path: typed }],
      read('Resumes\\9.41 am.txt'),
      read('a\u00a0b'),
      bash('cat r*/*'),
    )
    expect(results.map(({ content }) => content)).toEqual([
      '1\tone',
      `Replaced ${real} (8 bytes).`,
      `Edited /workspace/${real}.`,
      real,
      `${real}:1:three`,
      expect.stringContaining('Did you mean "re\\u0301sume\\u0301s/9.41\\u202fAM.txt"?'),
      expect.stringContaining('Did you mean "a b"?'),
      expect.stringContaining('three\r'),
    ])
  })

  test('change only a file that was read as it is now', async () => {
    const session = await fresh()
    await put(session, 'f', 'one\n')
    const results = await turn(
      session,
      edit('f', 'one', 'two'),
      write('f', 'two\n'),
      read('f'),
      edit('f', 'one', 'two'),
      edit('f', 'two', 'three'),
      bash('echo four >> f'),
      write('f', 'lost\n'),
    )
    expect(codes(results)).toEqual([
      'FILE_NOT_READ',
      'FILE_NOT_READ',
      'ok',
      'ok',
      'ok',
      'ok',
      'FILE_CHANGED',
    ])
    expect(await get(session, 'f')).toBe('three\nfour\n')
  })

  test('show an image to the model, and refuse other binary files', async () => {
    const session = await fresh()
    await put(session, 'dot', Buffer.from(PNG, 'base64'))
    await put(session, 'blob.txt', Buffer.from([1, 0, 2]))
    await put(session, 'cut.png', Buffer.from(PNG, 'base64').subarray(0, 40))
    const [binary, cut, image] = await turn(session, read('blob.txt'), read('cut.png'), read('dot'))
    expect(image.content[1]).toMatchObject({ type: 'image', mediaType: 'image/png' })
    expect(codes([binary, cut])).toEqual(['BINARY_FILE', 'BINARY_FILE'])
  })

  test('stream output while the command runs, and keep it when it is cancelled', async () => {
    const session = await fresh()
    const live = await api.follow(session)
    const { id } = await api.start(play(bash('while :; do echo tick; sleep 0.1; done')), {
      session,
    })
    await until('live output', () =>
      live.items.some(({ type, data }) => type === 'tool/progress' && data.text.includes('tick')),
    )
    await api.ok('POST', `/v1/sessions/${session}/cancel`)
    expect(await api.outcome(id)).toMatchObject({ reason: 'cancelled' })
    expect((await api.event(session, 'tool/result')).data).toMatchObject({
      code: 'CANCELLED',
      content: expect.stringContaining('tick'),
    })
    live.close()
  })
})

describe('the sandbox', () => {
  test('keeps a command and the file tools in the workspace', async () => {
    const [other, session] = [await fresh(), await fresh()]
    await turn(other, write('theirs', 'x'))
    const [theirs] = cached('theirs')
    const results = await turn(
      session,
      bash(
        `env; cat /proc/*/environ; cat ${theirs} ${stack.patchFile}; touch /usr/x /x; ln -s ${stack.patchFile} link`,
      ),
      bash(`exec 3<>/dev/tcp/${unlisted.replace(':', '/')}`),
      read('link'),
      read(theirs!),
      write('../out', 'x'),
      ['grep', { pattern: 'x', path: stack.dir }],
      bash('true', { workdir: '..' }),
    )
    expect(results[0].content).not.toMatch(/DROVER_|OPENAI|REPO_TOKEN|insert/)
    expect(results[0].content.match(/No such file|Read-only file system/g)).toHaveLength(4)
    expect(results[1].content).toContain('Connection refused')
    expect(codes(results.slice(2))).toEqual(Array(5).fill('FORBIDDEN'))
    expect(await get(session, 'link')).toBe(403)
  })

  test('ends a command with all that it started', async () => {
    const marker = `sleep 99.${process.pid}`
    const results = await turn(
      await fresh(),
      bash(`${marker} & setsid ${marker} & echo ok`),
      bash(`trap '' TERM; echo started; ${marker}`, { timeoutMs: 300 }),
    )
    expect(results[0].content).toBe('ok\n')
    expect(results[1].code).toBe('TIMEOUT')
    await expect
      .poll(() => execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' }), { timeout: 30_000 })
      .not.toContain(marker)
  })

  test('caps output, memory, processes and files', async () => {
    const results = await turn(
      await fresh(),
      bash('yes | head -c 20000000 >&2; sleep 30'),
      bash(`node -e 'const held = Buffer.alloc(3e8, 1); setTimeout(() => held, 30000)'`),
      bash('for i in $(seq 60); do sleep 30 & done; wait'),
      bash('head -c 9000000 /dev/zero > big; stat -c %s big'),
    )
    expect(codes(results)).toEqual(['LIMIT_EXCEEDED', 'LIMIT_EXCEEDED', 'LIMIT_EXCEEDED', 'ok'])
    expect(results[0].content.length).toBeLessThan(9000)
    expect(results.slice(0, 3).map(({ content }) => /more than .*/.exec(content)![0])).toEqual([
      'more than 4 MB.',
      'more than 200 MB of memory.',
      'more than 40 processes.',
    ])
    expect(results[3].content).toContain(`${8 * 2 ** 20}`)
  })

  test('follows the mode of the agent', async () => {
    const reader = await turn(
      await fresh({ agent: 'reader' }),
      bash('touch /tmp/x x'),
      write('x', ''),
    )
    expect(reader[0].content).toMatch(/^touch: .*x.*Read-only file system\n\[exit code: 1\]$/)
    expect(reader[1].code).toBe('READ_ONLY')
    const [unconfined] = await turn(
      await fresh({ agent: 'unconfined' }),
      bash('pwd; echo "[$OPENAI_API_KEY]"'),
    )
    expect(unconfined.content).toMatch(/\/workspaces\/\.cache\/.*\n\[\]\n$/)
  })

  test('that is broken makes a worker unready, unless no agent of its pool needs it', async () => {
    const PATH = join(stack.dir, 'repo')
    const [needed, spared] = await Promise.all(
      ['confined', 'pod'].map((DROVER_POOL) =>
        stack.spawn(['tool-executor'], { PATH, DROVER_POOL }),
      ),
    )
    await spared!.ready()
    // It may not listen yet.
    const reason = () => fetch(`${needed!.url}/readyz`).then((response) => response.text(), String)
    await until('the reason', async () => /not installed/.test(await reason()))
    await Promise.all([needed!.kill(), spared!.kill()])
  })

  test('reaches the listed hosts and no others', async () => {
    const fetching = (host: string) =>
      bash(
        `node --no-warnings -e "fetch('http://${host}/').then(async (r) => console.log(await r.text()), () => {})"`,
      )
    const [allowed, refused] = await turn(
      await fresh({ agent: 'online' }),
      fetching(origin),
      fetching(unlisted),
    )
    expect(allowed.content).toBe('hello from the server\n')
    expect(refused.content).toContain(`Refused: ${unlisted}`)
    expect(hits.filter((hit) => hit.startsWith('1'))).toEqual([])
  })
})

describe('a workspace', () => {
  test('takes and gives any bytes, and never as a page', async () => {
    const session = await fresh()
    const bytes = Buffer.from(Array.from({ length: 1_500_000 }, (_, index) => index % 256))
    expect((await put(session, 'a%20b/%C3%A9.html', bytes)).body).toEqual({
      path: 'a b/é.html',
      type: 'file',
      size: bytes.length,
    })
    const response = await api.fetch('GET', `/v1/sessions/${session}/files/a%20b/%C3%A9.html`)
    expect(bytes.equals(Buffer.from(await response.arrayBuffer()))).toBe(true)
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'x-content-type-options': 'nosniff',
    })

    const untyped = {
      method: 'PUT',
      headers: { authorization: `Bearer ${api.key}` },
      body: Buffer.from('x'),
    }
    expect((await fetch(`${api.url}/v1/sessions/${session}/files/empty`, untyped)).status).toBe(200)
    expect((await put(session, 'empty', '')).status).toBe(200)
    expect(await get(session, 'empty')).toBe('')
    expect((await put(session, 'big', Buffer.alloc(3e6))).status).toBe(413)
    expect((await put(session, '..%2Fout', 'x')).status).toBe(403)
    expect([
      await get(session, 'missing'),
      await get(session, 'a%20b'),
      await get('nobody', 'f'),
    ]).toEqual([404, 400, 404])
    const list = (query: string) => api.ok('GET', `/v1/sessions/${session}/files?${query}`)
    expect(await list('limit=1')).toEqual({
      items: [{ path: 'a b', type: 'directory', size: 0 }],
      next: 'a b',
    })
    expect(await list('after=a%20b')).toEqual({
      items: [{ path: 'empty', type: 'file', size: 0 }],
      next: null,
    })
  })

  test('that is shared loses no change, whichever workers make them', async () => {
    const all = await Promise.all([1, 2, 3, 4].map(() => fresh({ workspace: 'team' })))
    await put(all[0]!, 'count', '0')
    await put(all[0]!, 'list', 'end')
    const results = await Promise.all(
      all.map((session) =>
        turn(
          session,
          bash('n=$(cat count); sleep 0.05; echo $((n + 1)) > count'),
          read('list'),
          edit('list', 'end', `${session} end`),
        ),
      ),
    )
    expect(await get(all[1]!, 'count')).toBe('4\n')
    const winners = all.filter((_, index) => !results[index]![2].isError)
    expect(`${await get(all[1]!, 'list')}`.split(' ').sort()).toEqual(['end', ...winners].sort())
    expect(winners).not.toEqual([])
  })

  test('loses no change of parallel subagents', async () => {
    const session = await fresh()
    await put(session, 'count', '0')
    const prompt = play(bash('n=$(cat count); sleep 0.3; echo $((n + 1)) > count'))
    await turn(session, Array(3).fill(['subagent', { description: 'count', prompt }]))
    expect(await get(session, 'count')).toBe('3\n')
  })

  test('is set up once, with a credential that stays out of files and logs', async () => {
    const all = await Promise.all([1, 2].map(() => fresh({ agent: 'cloner', workspace: 'clone' })))
    const results = await Promise.all(
      all.map((session) => turn(session, bash('cat README.md runs .git/config; env'))),
    )
    for (const [{ content }] of results)
      expect(content).toMatch(/^cloned\nx\n\[core\].*me:REDACTED@/s)
    expect(JSON.stringify(await api.events(all[0]!))).not.toContain(TOKEN)
  })

  test('shows its files to nobody while its setup may have a credential in them', async () => {
    const [session, neighbour] = [
      await fresh({ agent: 'patient', workspace: 'slow' }),
      await fresh({ workspace: 'slow' }),
    ]
    const preparing = turn(session, bash('true'))
    const files = dirname(await until('the setup', () => cached('encoded')[0]))
    expect(codes(await turn(neighbour, read('plain')))).toEqual(['FILE_NOT_FOUND'])
    const reading = turn(neighbour, bash('cat plain encoded'))
    await api.event(neighbour, 'tool/start')
    expect(await get(session, 'plain')).toBe(404)
    writeFileSync(join(files, 'go'), '')
    expect((await reading)[0].content).toMatch(/^REDACTED\n\w+REDACTED/)
    await preparing
    expect(await get(session, 'plain')).toBe('REDACTED\n')
  })

  test('whose setup failed is left as it was, and is set up at the next call', async () => {
    const session = await fresh({ agent: 'unlucky' })
    const [failure] = await turn(session, bash('ls'))
    expect(failure).toMatchObject({
      code: 'SETUP_FAILED',
      content: expect.stringContaining('exited with code 1'),
    })
    expect(await get(session, 'half')).toBe(404)
    await put(session, 'go', '')
    expect((await turn(session, bash('ls')))[0].content).toBe('go\nhalf\n')
    expect(failure.content + stack.replicas.map(({ output }) => output).join()).not.toContain(TOKEN)
  })
})

describe('a fork', () => {
  const fork = (session: string, body = {}, headers = {}) =>
    api.send('POST', `/v1/sessions/${session}/fork`, body, headers)
  const diff = async (session: string, turn: number) =>
    (await api.ok('GET', `/v1/sessions/${session}/turns/${turn}/diff`)).patch
  let source: string
  let ends: number[]

  beforeAll(async () => {
    source = await fresh()
    await turn(
      source,
      bash(
        'echo one > f; echo gone > g; mkdir -p sub/.git empty; echo x > sub/.git/HEAD; ln -s f link; chmod +x f',
      ),
    )
    await api.run('Just talk.', { session: source })
    await put(source, 'upload', 'late')
    await turn(source, bash('echo two > f; rm g; printf new > "a file"'))
    ends = (await api.events(source, 'turn/end')).map(({ seq }) => seq)
  })

  test('has the history and the files of its point, and goes its own way', async () => {
    const { id } = (await fork(source, { at: ends[1] })).body
    const [inherited, original] = [await api.events(id), await api.events(source)]
    const essence = (events: any[]) =>
      events.slice(1, ends[1]).map(({ session: _, ...event }) => event)
    expect(essence(inherited)).toEqual(essence(original))
    expect(inherited.at(-1)).toMatchObject({
      seq: ends[1]! + 1,
      type: 'session/forked',
      data: { from: source, at: ends[1] },
    })
    const [{ content }] = await turn(id, bash('ls -F; cat link sub/.git/HEAD; echo mine > f'))
    expect(content).toBe('empty/\nf*\ng\nlink@\nsub/\none\nx\n')
    expect(JSON.stringify(stack.model.requests.at(-1)!.body.messages)).toContain('Just talk.')
    expect(await get(source, 'f')).toBe('two\n')
    expect(await diff(id, 1)).toBe(await diff(source, 1))
    expect(await get((await fork(id, { at: ends[0] })).body.id, 'f')).toBe('one\n')
  })

  test('of a shared workspace lacks what others changed after its point', async () => {
    const [talker, writer] = [
      await fresh({ workspace: 'forked' }),
      await fresh({ workspace: 'forked' }),
    ]
    await turn(writer, bash('echo early > f'))
    await api.run('Just talk.', { session: talker })
    await turn(writer, bash('echo late > f'))
    const { id } = (await fork(talker, { at: (await api.event(talker, 'turn/end')).seq })).body
    expect(await get(id, 'f')).toBe('early\n')
  })

  test('of a cancelled turn has what that turn had done', async () => {
    const session = await fresh()
    const run = await api.start(play(bash('echo begun > f; touch begun; sleep 60')), { session })
    await until('the file', () => cached('begun').length > 0)
    await api.ok('POST', `/v1/sessions/${session}/cancel`)
    await api.outcome(run.id)
    expect((await turn((await fork(session)).body.id, bash('cat f')))[0].content).toBe('begun\n')
  })

  test('holds only the images that it inherits, and takes a run id of its deleted source', async () => {
    const session = await fresh()
    const later = Buffer.concat([Buffer.from(PNG, 'base64'), Buffer.from('later')]).toString(
      'base64',
    )
    await api.run([{ type: 'image', mediaType: 'image/png', data: PNG }], { session, id: 'reused' })
    await api.run([{ type: 'image', mediaType: 'image/png', data: later }], { session })
    const { id } = (await fork(session, { at: (await api.events(session, 'turn/end'))[0]!.seq }))
      .body
    await api.ok('DELETE', `/v1/sessions/${session}`)
    const archive = await (await api.fetch('GET', `/v1/sessions/${id}/export`)).text()
    expect([archive.includes(PNG), archive.includes(later)]).toEqual([true, false])
    expect(await api.run('Again.', { session: id, id: 'reused' })).toMatchObject({
      session: id,
      reason: 'completed',
    })
  })

  test('is made once for a key, at the latest point by default', async () => {
    const replies = await Promise.all(
      [1, 2, 3].map(() => fork(source, {}, { 'idempotency-key': 'k' })),
    )
    expect(new Set(replies.map(({ status, body }) => `${status} ${body.id}`))).toEqual(
      new Set([`201 ${replies[0]!.body.id}`]),
    )
    expect([await get(replies[0]!.body.id, 'f'), await get(replies[0]!.body.id, 'upload')]).toEqual(
      ['two\n', 'late'],
    )
    expect((await fork(source, { at: ends[0] }, { 'idempotency-key': 'k' })).body.code).toBe(
      'IDEMPOTENCY_CONFLICT',
    )
  })

  test('is refused inside a turn and past the end', async () => {
    expect((await fork(source, { at: ends[0]! - 1 })).body).toMatchObject({
      status: 400,
      detail: expect.stringContaining('inside turn 1'),
    })
    expect((await fork(source, { at: 9999 })).status).toBe(400)
  })

  test("and each turn's diff agree", async () => {
    const copy = join(stack.dir, 'copy')
    mkdirSync(copy)
    expect(await diff(source, 2)).toBe('')
    for (const number of [1, 3]) {
      writeFileSync(join(stack.dir, 'patch'), await diff(source, number))
      execFileSync('git', ['apply', '../patch'], { cwd: copy })
    }
    expect(execFileSync('sh', ['-c', 'ls -F; cat link a*'], { cwd: copy, encoding: 'utf8' })).toBe(
      'a file\nf*\nlink@\ntwo\nnew',
    )
    expect((await api.send('GET', `/v1/sessions/${source}/turns/4/diff`)).status).toBe(404)
  })

  test('costs a turn without file tools nothing', async () => {
    const traces = async () => [
      ...globSync(join(stack.dir, 'workspaces/{.cache,.objects}/*/*')),
      ...(await stack.query('select key from workspaces')).map(({ key }) => key),
    ]
    const before = await traces()
    await api.run('Just talk.')
    expect(before).toEqual(expect.arrayContaining(await traces()))
  })
})

test('a command dies with its worker', async () => {
  const marker = `sleep 98.${process.pid}`
  const isRunning = () =>
    execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' }).split('\n').includes(marker)
  await api.start(play(bash(`setsid ${marker} & wait`)))
  await until('the command', isRunning)
  await Promise.all(
    stack.replicas
      .filter(({ services }) => services.includes('tool-executor'))
      .map((worker) => worker.kill()),
  )
  await expect.poll(isRunning, { timeout: 30_000 }).toBe(false)
})
