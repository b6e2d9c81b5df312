import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import type { Confinement } from '@drover/plugin'
import { LocalWorkspaces } from '@drover/workspace/workspaces'
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { confinedRunner } from '../files/commands.ts'
import { Bubblewrap, Config } from './bubblewrap.ts'
import { processTree } from './process-tree.ts'
import { findProgram } from './programs.ts'
import { Config as Caps, LocalSubprocess } from './subprocess.ts'

const base = realpathSync(mkdtempSync(join(tmpdir(), 'drover-sandbox-')))
const subprocess = new LocalSubprocess(Caps.parse({}))
afterAll(async () => {
  await subprocess.close()
  rmSync(base, { recursive: true })
})

/** A user's directory, filled by a script. `$PWD` in a variable stands for it. */
function directory(
  script: string,
  variables: Record<string, string> = {},
  config = {},
  kind: 'host' | 'own' = 'host',
) {
  const path = mkdtempSync(join(base, 'user-'))
  execFileSync('sh', ['-ec', script], { cwd: path })
  const given = Object.entries(variables).map(([name, value]) => [
    name,
    value.replace('$PWD', path),
  ])
  const env = { PATH: process.env.PATH, HOME: join(base, 'home'), ...Object.fromEntries(given) }
  const workspaces = new LocalWorkspaces({ env } as any, undefined)
  const workspace = workspaces.of({
    tenant: 't',
    id: 's',
    uid: 'u',
    agent: 'a',
    workspace: { kind, path },
  })
  const run = confinedRunner({
    subprocess,
    sandbox: new Bubblewrap(Config.parse(config), env, workspaces.privatePaths),
  })
  return {
    path,
    workspace,
    has: (name: string) => existsSync(join(path, name)),
    read: (name: string) => readFileSync(join(path, name), 'utf8'),
    async bash(command: string, confinement: Partial<Confinement> = {}) {
      let output = ''
      const options = {
        signal: new AbortController().signal,
        onOutput: (chunk) => (output += chunk),
      }
      const exit = await run(
        { argv: ['bash', '-c', command], cwd: '.', env: {} },
        { workspace, mode: 'workspace-write', network: [], ...confinement },
        options,
      )
      return { ...exit, output }
    },
  }
}

const COMMIT = 'git add -A && git -c user.name=t -c user.email=t@example.com commit -qm one'

describe("in a user's directory", () => {
  test('a command can commit, but not change what git would run later', async () => {
    const user = directory('git init -q; git init -q libs/inner; echo libs > .gitignore')
    const config = user.read('.git/config')
    expect(await user.bash(COMMIT)).toMatchObject({ code: 0, output: '', notes: [] })
    const changes = [
      'touch .git/hooks/pre-commit',
      'git config a.b c',
      'mv .git old',
      'mv .git/hooks .git/old',
      'mv libs old',
    ]
    for (const change of [...changes, 'touch libs/inner/.git/hooks/pre-commit'])
      expect((await user.bash(change)).code, change).not.toBe(0)
    expect((await user.bash('echo ../other > .git/commondir')).notes.join()).toContain(
      'commondir.untrusted',
    )
    expect([user.read('.git/config'), user.has('.git/commondir'), user.has('old')]).toEqual([
      config,
      false,
      false,
    ])
  })

  test('a new repository stays only if git would run nothing of it', async () => {
    const [plain, hooked, configured] = [directory('touch f'), directory('true'), directory('true')]
    expect(await plain.bash(`git init -q && ${COMMIT}`)).toMatchObject({ code: 0, notes: [] })
    await hooked.bash('git init -q; touch .git/hooks/post-checkout')
    await configured.bash('git init -q; git config core.fsmonitor ./script')
    expect(
      [plain, hooked, configured].map((user) => [user.has('.git'), user.has('.git.untrusted')]),
    ).toEqual([
      [true, false],
      [false, true],
      [false, true],
    ])
  })

  test('that holds at any depth, in a folder that cannot be listed too, and a clone stays', async () => {
    const user = directory(
      `git init -q; touch f; ${COMMIT}; git init -q a/b/c/old; touch a/b/c/old/.git/hooks/mine`,
    )
    const { notes } =
      await user.bash(`git clone -q . x/y/clone; touch a/b/c/old/.git/hooks/new; chmod 311 .
      for to in sub node_modules/a/b/c .closed/in; do git init -q $to; git -C $to config core.fsmonitor ./script; done
      mkdir pointer; echo 'gitdir: ../sub' > pointer/.git; chmod 311 .closed`)
    const gits = [
      'x/y/clone',
      'a/b/c/old',
      'sub',
      'node_modules/a/b/c',
      '.closed/in',
      'pointer',
    ].map((to) => `${to}/.git`)
    expect(gits.filter(user.has)).toEqual(gits.slice(0, 2))
    expect([notes.length, user.has('a/b/c/old/.git/hooks/new')]).toEqual([4, false])
    expect(await user.bash('rm -r x')).toMatchObject({ code: 0 })
  })

  test('a bare repository, under any name, stays only if git would run nothing of it', async () => {
    const user = directory(
      `git init -q; touch f; ${COMMIT}; git clone -q --bare . mine.git; git -C mine.git config a.b c`,
    )
    expect((await user.bash('touch mine.git/hooks/update')).code).not.toBe(0)
    const { notes } =
      await user.bash(`git clone -q --mirror . mirror; git push -q mine.git HEAD:refs/heads/new
      for to in docs .git/inner sealed $'\\xff'; do git init -q --bare $to; git -C $to config a.b c; done; chmod 555 sealed
      git init -q sub; git -C sub config a.b c; mkdir linked; cp docs/HEAD linked; echo ../docs > linked/commondir`)
    const obeyed = `for at in mine.git docs .git/inner sealed $'\\xff' sub sub/.git.untrusted linked; do git -C $at config a.b; done; true`
    expect(execFileSync('bash', ['-c', obeyed], { cwd: user.path, encoding: 'utf8' })).toBe('c\n')
    expect([notes.length, user.has('mirror/HEAD'), user.has('mine.git/refs/heads/new')]).toEqual([
      6,
      true,
      true,
    ])
  })

  test('the directory itself cannot be made one', async () => {
    const user = directory('git init -q')
    await user.bash(
      'mv .git/HEAD .; mkdir objects refs; git config -f config core.fsmonitor ./script',
    )
    expect([user.has('HEAD'), user.has('HEAD.untrusted')]).toEqual([false, true])
  })

  test('a repository is found in a folder that was listed long before, whatever its times are set to', async () => {
    const user = directory('mkdir -p a/b; touch -d 2020-01-01 a/b')
    vi.setSystemTime(Date.now() + 60_000)
    onTestFinished(() => void vi.useRealTimers())
    await user.bash('true')
    await user.bash('git init -q a/b; git -C a/b config a.b c; touch -d 2020-01-01 a/b')
    expect([user.has('a/b/.git'), user.has('a/b/.git.untrusted')]).toEqual([false, true])
  })

  test("a program of the user's cannot be reached through its socket", async () => {
    const user = directory('mkdir run')
    const server = createServer((client) => client.end('reached')).listen(
      join(user.path, 'run/my socket'),
    )
    onTestFinished(() => void server.close())
    const { output } = await user.bash(
      `node -e "net.connect('run/my socket').on('error', () => console.log('no')).pipe(process.stdout)"`,
    )
    expect(output).toBe('no\n')
  })

  test("a commit bears the user's name, and their other git settings stay out", async () => {
    const settings = `git config -f home/.gitconfig`
    const user = directory(
      `git init -q; mkdir home; ${settings} user.name 'Zoë "Z" Y'; ${settings} user.email z@example.com; ${settings} a.token hush`,
      { HOME: '$PWD/home' },
    )
    const { output } = await user.bash(
      'git commit -q --allow-empty -m one; git log --format="%an %ae"; git config a.token',
    )
    expect(output).toBe('Zoë "Z" Y z@example.com\n')
  })

  test('hooks that are a link stay that link, and its target stays as it is', async () => {
    const user = directory(
      'git init -q; rm -r .git/hooks; mkdir shared; ln -s ../shared .git/hooks',
    )
    await user.bash('touch shared/pre-commit; rm .git/hooks; mkdir .git/hooks')
    expect([readlinkSync(join(user.path, '.git/hooks')), user.has('shared/pre-commit')]).toEqual([
      '../shared',
      false,
    ])
  })

  test("Drover's data, secret files and the user's settings are out of reach, even from the home folder", async () => {
    const user = directory(
      'mkdir -p .ssh data/drover; for f in .ssh/id .netrc data/drover/key api.key; do echo hush > $f; done; echo open > notes',
      {
        HOME: '$PWD',
        DROVER_HOME: '$PWD/data/drover',
        OPENAI_API_KEY_FILE: '$PWD/api.key',
      },
    )
    const { output } = await user.bash(
      'grep -rs "" .; touch .ssh/x data/drover/x; mv data moved; echo x > .bashrc; echo y > new',
    )
    expect(output).toContain('open')
    expect(output).not.toContain('hush')
    expect(['.ssh/x', 'data/drover/x', 'moved', '.bashrc', 'new'].map(user.has)).toEqual([
      false,
      false,
      false,
      false,
      true,
    ])
  })
})

test('a sandbox that is made ahead serves one command, and only in the workspace that it was made for', async () => {
  const { bash, workspace } = directory('true', { DROVER_WORKSPACES: '$PWD' }, {}, 'own')
  const waiting = () =>
    processTree(process.pid, 1000).flatMap((pid) => {
      try {
        const isHere = statSync(`/proc/${pid}/root/workspace`).ino === statSync(workspace.root).ino
        return isHere && readFileSync(`/proc/${pid}/cmdline`, 'utf8') === '/bin/sh\0'
          ? [readlinkSync(`/proc/${pid}/ns/pid`)]
          : []
      } catch {
        return []
      }
    })
  const spares = () => vi.waitUntil(() => waiting().length > 0 && waiting(), 30_000)
  await bash('touch /tmp/first old')
  const [first] = await spares()
  expect(
    (await bash('readlink /proc/self/ns/pid; ls . /tmp/first 2>&-; touch /tmp/first')).output,
  ).toBe(`${first}\n.:\nold\n`)
  await spares()
  expect((await bash('test -e /tmp/first || cat /proc/self/oom_score_adj')).output).toBe('1000\n')
  await spares()
  renameSync(workspace.root, `${workspace.root}.old`)
  expect((await bash('touch new; ls')).output).toBe('new\n')
})

test.each([
  ['own', 'workspace-write'],
  ['own', 'none'],
  ['host', 'workspace-write'],
] as const)(
  "git commits in a workspace of kind %s and mode %s, and a repository's identity wins",
  async (kind, mode) => {
    const { bash } = directory(
      'true',
      kind === 'own' ? { DROVER_WORKSPACES: '$PWD' } : {},
      {},
      kind,
    )
    const commit = 'git commit -q --allow-empty -m one'
    const { output } = await bash(
      `git init -q; ${commit}; git config user.name Ann; ${commit}; git tag -am one v1; git log --format='%an %ce'`,
      { mode },
    )
    expect(output).toBe('Ann agent@drover.invalid\nDrover agent@drover.invalid\n')
  },
)

test("a command reaches its own server under any name, and the worker's only if that is allowed", async () => {
  const servers = [1, 2].map(() =>
    createServer((client) => client.resume().end('HTTP/1.0 200 OK\r\n\r\nouter')).listen(
      0,
      '127.0.0.1',
    ),
  )
  onTestFinished(() => void servers.map((server) => server.close()))
  await Promise.all(servers.map((server) => once(server, 'listening')))
  const [allowed, other] = servers.map(
    (server) => `127.0.0.1:${(server.address() as AddressInfo).port}`,
  )
  const names = ['127.0.0.1', 'localhost', '0.0.0.0', '127.0.0.2', 'app.localhost']
  const { output, notes } = await directory('true').bash(
    `node -e "http.createServer((q, r) => q.pipe(r.on('pipe', () => r.write(q.url)))).listen(3000, '0.0.0.0')" &
    until curl -sf --noproxy '*' 127.0.0.1:3000 >/dev/null; do sleep 0.02; done
    curl -sw '\\n' -d '!' ${names.map((name) => `${name}:3000/a?b`).join(' ')}
    curl -sw '\\n' --proxytunnel 127.0.0.1:3000/tunnel
    curl -sw '\\n' ${allowed} 127.0.0.1:3000/after
    node -e "fetch('http://localhost:3000/node').then((r) => r.text()).then(console.log)" 2>/dev/null
    curl -so /dev/null -w '%{http_code}' ${other}`,
    { network: [allowed!, 'localhost:1'] },
  )
  expect(output.split('\n')).toEqual([
    ...names.map(() => '/a?b!'),
    '/tunnel',
    'outer',
    '/after',
    '/node',
    '403',
  ])
  expect(notes.join()).toContain(`Refused: ${other}.`)
})

test('a command shares the loopback of a job only under the same policy, and gains no privilege', async () => {
  const { bash, has } = directory('true')
  const network = 'readlink /proc/self/ns/net'
  const job = bash(`${network}; touch up; until test -e end; do sleep 0.02; done`, {
    session: 's',
    background: true,
  })
  await vi.waitUntil(() => has('up'), 30_000)
  const [same, narrower, rights] = await Promise.all([
    bash(network, { session: 's' }),
    bash(network, { session: 's', mode: 'read-only' }),
    bash(`grep CapEff /proc/self/status; ls -l /proc/self/fd | grep -cE '(net|user):'`, {
      session: 's',
    }),
  ])
  await bash('touch end')
  expect(same.output).toBe((await job).output)
  expect(narrower.output).not.toBe(same.output)
  expect(rights.output).toBe('CapEff:\t0000000000000000\n0\n')
})

test('a command has the files that shells expect, and sees no process but its own', async () => {
  const { bash, has } = directory('true')
  const other = bash('touch up; until test -e end; do sleep 0.02; done # other')
  await vi.waitUntil(() => has('up'), 30_000)
  const { output } = await bash(
    `cat <(echo a) /dev/stdin > /dev/stderr; node -p 'process.memoryUsage().rss > 0'; exec ps -eo comm=`,
  )
  await Promise.all([bash('touch end'), other])
  expect(output).toBe('a\ntrue\nbwrap\nps\n')
})

test('system calls are filtered however a command is started, unless the operator turns that off', async () => {
  const nest =
    'unshare --user true 2>&1 && echo nested; for fd in {3..9}; do ! test -e /dev/fd/$fd || echo leaked; done'
  const refused = 'unshare: unshare failed: Operation not permitted\n'
  const own = directory('true', { DROVER_WORKSPACES: '$PWD' }, {}, 'own')
  const runs = await Promise.all([
    directory('true').bash(nest),
    own.bash(nest),
    own.bash(nest, { session: 's', background: true }),
    own.bash(nest, { network: ['localhost:1'] }),
    directory('true', {}, { syscallFilter: false }).bash(nest),
  ])
  expect(runs.map(({ output }) => output)).toEqual([...Array(4).fill(refused), 'nested\n'])
})

test.each([
  ['own', 'workspace-write', '0 2048 99'],
  ['host', 'workspace-write', '0 2048 99'],
  ['own', 'none', '0 2048'],
] as const)(
  'hard limits hold in a workspace of kind %s and mode %s',
  async (kind, mode, limits) => {
    const variables: Record<string, string> = kind === 'own' ? { DROVER_WORKSPACES: '$PWD' } : {}
    const { bash } = directory('true', variables, { fileMegabytes: 2, threads: 99 }, kind)
    const { output } = await bash('echo $(ulimit -Hc) $(ulimit -Hf) $(ulimit -Hu)', { mode })
    expect(output).toMatch(new RegExp(`^${limits}\\s`))
  },
)

test('a command is held to its threads, even if the worker is root', async () => {
  const threads = `node -e "fs.stat('.', () => setTimeout(() => {}, 20_000))"`
  const { code } = await directory('true', {}, { threads: 40 }).bash(
    `UV_THREADPOOL_SIZE=64 ${threads}`,
  )
  expect(code).toBeGreaterThan(128)
})

test('a toolchain is on the PATH and read-only, and /etc reveals no secret', async () => {
  const toolchain = join(base, 'toolchain')
  mkdirSync(join(toolchain, 'bin'), { recursive: true })
  writeFileSync(join(toolchain, 'bin/greet'), '#!/bin/sh\necho "$GREETING"', { mode: 0o755 })
  const user = directory('true', {}, { toolchains: [toolchain], env: { GREETING: "it's $here" } })
  const { output } = await user.bash(
    `greet; touch ${toolchain}/x 2>/dev/null || echo refused; test -e /etc/shadow || echo none
    id -un; { echo >> /etc/passwd || rm /etc/hosts; } 2>/dev/null || echo refused`,
  )
  expect(output).toBe(`it's $here\nrefused\nnone\n${userInfo().username}\nrefused\n`)
})

describe('where bubblewrap', () => {
  function withBwrap(script: string) {
    const bin = mkdtempSync(join(base, 'bin-'))
    if (script) writeFileSync(join(bin, 'bwrap'), `#!/bin/sh\n${script}`, { mode: 0o755 })
    return directory('true', { PATH: bin })
  }

  test.each([
    ['is missing', '', /not installed.*apt install bubblewrap/],
    [
      'is refused',
      'echo "No permissions to create new namespace" >&2; exit 1',
      /No permissions.*seccomp/,
    ],
    ['confines nothing', 'exit 0', /namespace of its own/],
  ])('%s, a command is refused with the reason and the fix', async (_, script, message) => {
    const user = withBwrap(script)
    await expect(user.bash('touch ran')).rejects.toMatchObject({
      code: 'SANDBOX_UNAVAILABLE',
      message: expect.stringMatching(message),
    })
    expect(user.has('ran')).toBe(false)
  })

  test('may not mount /proc, commands run without it', async () => {
    const user = withBwrap(
      `case "$*" in *--proc*) exit 1;; esac; exec ${findProgram('bwrap', process.env.PATH)} "$@"`,
    )
    expect((await user.bash('test -e /proc/self || node -p 1+1')).output).toBe('2\n')
  })
})
