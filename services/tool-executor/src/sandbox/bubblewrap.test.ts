import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readlinkSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Workspaces } from '@drover/plugin/workspace/workspaces'
import { afterAll, describe, expect, test } from 'vitest'
import { confinedRunner } from '../files/commands.ts'
import { Bubblewrap, Config } from './bubblewrap.ts'
import { findProgram } from './programs.ts'
import { Config as Caps, LocalSubprocess } from './subprocess.ts'

const base = realpathSync(mkdtempSync(join(tmpdir(), 'drover-sandbox-')))
const subprocess = new LocalSubprocess(Caps.parse({}))
afterAll(async () => {
  await subprocess.close()
  rmSync(base, { recursive: true })
})

/** A user's directory, filled by a script. `$PWD` in a variable stands for it. */
function directory(script: string, variables: Record<string, string> = {}, config = {}) {
  const path = mkdtempSync(join(base, 'user-'))
  execFileSync('sh', ['-ec', script], { cwd: path })
  const given = Object.entries(variables).map(([name, value]) => [name, value.replace('$PWD', path)])
  const env = { PATH: process.env.PATH, HOME: join(base, 'home'), ...Object.fromEntries(given) }
  const workspaces = new Workspaces({ env } as any, undefined)
  const workspace = workspaces.of({ tenant: 't', id: 's', uid: 'u', agent: 'a', workspace: { kind: 'host', path } })
  const run = confinedRunner({ subprocess, sandbox: new Bubblewrap(Config.parse(config), env, workspaces.privatePaths) })
  return {
    path,
    has: (name: string) => existsSync(join(path, name)),
    read: (name: string) => readFileSync(join(path, name), 'utf8'),
    async bash(command: string) {
      let output = ''
      const options = { signal: new AbortController().signal, onOutput: (chunk) => (output += chunk) }
      const exit = await run(
        { argv: ['bash', '-c', command], cwd: '.', env: {} },
        { workspace, mode: 'workspace-write', network: [] },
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
    const changes = ['touch .git/hooks/pre-commit', 'git config a.b c', 'mv .git old', 'mv .git/hooks .git/old', 'mv libs old']
    for (const change of [...changes, 'touch libs/inner/.git/hooks/pre-commit'])
      expect((await user.bash(change)).code, change).not.toBe(0)
    expect((await user.bash('echo ../other > .git/commondir')).notes.join()).toContain('commondir.untrusted')
    expect([user.read('.git/config'), user.has('.git/commondir'), user.has('old')]).toEqual([config, false, false])
  })

  test('a new repository stays only if git would run nothing of it', async () => {
    const [plain, hooked, configured] = [directory('touch f'), directory('true'), directory('true')]
    expect(await plain.bash(`git init -q && ${COMMIT}`)).toMatchObject({ code: 0, notes: [] })
    await hooked.bash('git init -q; touch .git/hooks/post-checkout')
    await configured.bash('git init -q; git config core.fsmonitor ./script')
    expect([plain, hooked, configured].map((user) => [user.has('.git'), user.has('.git.untrusted')])).toEqual([
      [true, false],
      [false, true],
      [false, true],
    ])
  })

  test('that holds at any depth, in a folder that cannot be listed too, and a clone stays', async () => {
    const user = directory(`git init -q; touch f; ${COMMIT}; git init -q a/b/c/old; touch a/b/c/old/.git/hooks/mine`)
    const { notes } = await user.bash(`git clone -q . x/y/clone; touch a/b/c/old/.git/hooks/new; chmod 311 .
      for to in sub node_modules/a/b/c .closed/in; do git init -q $to; git -C $to config core.fsmonitor ./script; done
      mkdir pointer; echo 'gitdir: ../sub' > pointer/.git; chmod 311 .closed`)
    const gits = ['x/y/clone', 'a/b/c/old', 'sub', 'node_modules/a/b/c', '.closed/in', 'pointer'].map((to) => `${to}/.git`)
    expect(gits.filter(user.has)).toEqual(gits.slice(0, 2))
    expect([notes.length, user.has('a/b/c/old/.git/hooks/new')]).toEqual([4, false])
    expect(await user.bash('rm -r x')).toMatchObject({ code: 0 })
  })

  test("a commit bears the user's name, and their other git settings stay out", async () => {
    const settings = `git config -f home/.gitconfig`
    const user = directory(
      `git init -q; mkdir home; ${settings} user.name 'Zoë "Z" Y'; ${settings} user.email z@example.com; ${settings} a.token hush`,
      { HOME: '$PWD/home' },
    )
    const { output } = await user.bash('git commit -q --allow-empty -m one; git log --format="%an %ae"; git config a.token')
    expect(output).toBe('Zoë "Z" Y z@example.com\n')
  })

  test('hooks that are a link stay that link, and its target stays as it is', async () => {
    const user = directory('git init -q; rm -r .git/hooks; mkdir shared; ln -s ../shared .git/hooks')
    await user.bash('touch shared/pre-commit; rm .git/hooks; mkdir .git/hooks')
    expect([readlinkSync(join(user.path, '.git/hooks')), user.has('shared/pre-commit')]).toEqual(['../shared', false])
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
    const { output } = await user.bash('grep -rs "" .; touch .ssh/x data/drover/x; mv data moved; echo x > .bashrc; echo y > new')
    expect(output).toContain('open')
    expect(output).not.toContain('hush')
    expect(['.ssh/x', 'data/drover/x', 'moved', '.bashrc', 'new'].map(user.has)).toEqual([false, false, false, false, true])
  })
})

test('a toolchain is on the PATH and read-only, and /etc gives away no secret', async () => {
  const toolchain = join(base, 'toolchain')
  mkdirSync(join(toolchain, 'bin'), { recursive: true })
  writeFileSync(join(toolchain, 'bin/greet'), '#!/bin/sh\necho "$GREETING"', { mode: 0o755 })
  const user = directory('true', {}, { toolchains: [toolchain], env: { GREETING: "it's $here" } })
  const { output } = await user.bash(`greet; touch ${toolchain}/x 2>/dev/null || echo refused; test -e /etc/shadow || echo none`)
  expect(output).toBe("it's $here\nrefused\nnone\n")
})

describe('where bubblewrap', () => {
  function withBwrap(script: string) {
    const bin = mkdtempSync(join(base, 'bin-'))
    if (script) writeFileSync(join(bin, 'bwrap'), `#!/bin/sh\n${script}`, { mode: 0o755 })
    return directory('true', { PATH: bin })
  }

  test.each([
    ['is missing', '', /not installed.*apt install bubblewrap/],
    ['is refused', 'echo "No permissions to create new namespace" >&2; exit 1', /No permissions.*seccomp/],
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
    const user = withBwrap(`case "$*" in *--proc*) exit 1;; esac; exec ${findProgram('bwrap', process.env.PATH)} "$@"`)
    expect((await user.bash('test -e /proc/self || node -p 1+1')).output).toBe('2\n')
  })
})
