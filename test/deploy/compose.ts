/**
 * Builds the image and runs docker-compose.yml, with a scripted model. It needs `docker-compose`, and `docker` or the
 * program in ENGINE, such as podman with DOCKER_HOST at its socket: node test/deploy/compose.ts
 * With RELEASED_IMAGE, an image of the last release, it first runs that release and then upgrades it.
 */
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import { Api } from '../fixture/api.ts'
import { freePort } from '../fixture/processes.ts'

const RELEASED = '9a229a6'

const root = join(import.meta.dirname, '../..')
const dir = mkdtempSync(join(tmpdir(), 'drover-compose-'))
const [secrets, override] = [join(dir, '.env'), join(dir, 'model.yml')]
const image = process.env.DROVER_IMAGE ?? 'localhost/drover:test'
const { RELEASED_IMAGE } = process.env
const port = await freePort()
const env = {
  PATH: process.env.PATH,
  DOCKER_HOST: process.env.DOCKER_HOST,
  DROVER_PORT: `${port}`,
  DROVER_MODEL: 'openai/scripted',
  OPENAI_BASE_URL: 'http://model:8000/v1',
}

/** Runs docker-compose on the compose file of this folder. */
function composeIn(cwd: string, DROVER_IMAGE: string, ...args: string[]): string {
  const project = ['--project-name', `drover-test-${port}`, '--env-file', secrets]
  const files = ['--file', 'docker-compose.yml', '--file', override]
  const options = { cwd, env: { ...env, DROVER_IMAGE }, encoding: 'utf8' } as const
  return execFileSync('docker-compose', [...project, ...files, ...args], options)
}
const compose = (...args: string[]) => composeIn(root, image, ...args)

/** Starts or upgrades the project, as the docs say to. */
function up(folder: string, version: string): Api {
  execFileSync(join(folder, 'deploy/make-env.sh'), [secrets])
  const options =
    '--detach --no-build --pull missing --wait --wait-timeout 300 --timeout 10 --scale tool-executor=2'
  composeIn(folder, version, 'up', ...options.split(' '))
  const key = parseEnv(readFileSync(secrets, 'utf8')).DROVER_API_KEY!
  // A kept connection would outlive the container that an upgrade replaces.
  return new Api(`http://127.0.0.1:${port}`, key, { connection: 'close' })
}

/** Has an agent run a command in a session, and returns its output. */
async function bash(api: Api, session: string, command: string): Promise<string> {
  const args = JSON.stringify({ command }).replaceAll(' ', '\\u0020')
  assert.equal((await api.run(`steps=1 tool=bash args=${args}`, { session })).reason, 'completed')
  return (await api.events(session, 'tool/result')).at(-1).data.content
}

if (!process.env.DROVER_IMAGE)
  execFileSync(
    process.env.ENGINE ?? 'docker',
    ['build', '--file', 'deploy/Dockerfile', '--tag', image, '.'],
    {
      cwd: root,
      stdio: 'inherit',
    },
  )

// The scripted model listens on its own container's loopback, so a relay offers it to the project's network.
const script = `
  import { connect, createServer } from 'node:net'
  await import('/model.mjs')
  createServer((socket) => socket.on('error', () => {}).pipe(connect(18080, '127.0.0.1')).pipe(socket)).listen(8000)`
const model = {
  image,
  entrypoint: ['node', '--input-type=module', '--eval', script],
  volumes: [`${root}/test/bench/model.mjs:/model.mjs:ro`],
}
writeFileSync(override, JSON.stringify({ services: { model } }))

try {
  if (RELEASED_IMAGE) {
    const archive = execFileSync('git', ['archive', RELEASED, 'docker-compose.yml', 'deploy'], {
      cwd: root,
    })
    execFileSync('tar', ['--extract'], { cwd: dir, input: archive })
    await bash(up(dir, RELEASED_IMAGE), 'old', 'echo from before > kept')
  }
  const api = up(root, image)
  if (RELEASED_IMAGE) {
    assert.match(await bash(api, 'old', 'cat kept'), /^from before/)
    console.log(`A file of ${RELEASED} is still there.`)
  }

  const session = 'new'
  const text = await bash(
    api,
    session,
    'echo "uid $(id -u) in $PWD" | tee note; env | grep -c DROVER; curl -sm 3 http://api:3080/healthz || echo no network',
  )
  console.log(text)
  assert.match(text, /uid 10001 in \/workspace\n0\nno network/)
  assert.equal(
    await (await api.fetch('GET', `/v1/sessions/${session}/files/note`)).text(),
    'uid 10001 in /workspace\n',
  )
  assert.match(await (await fetch(api.url)).text(), /<!doctype html>/i)

  const status = compose(
    'exec',
    '--no-tty',
    '--index',
    '2',
    'tool-executor',
    'grep',
    '-E',
    '^(Uid|Cap(Eff|Bnd)|NoNewPrivs)',
    '/proc/1/status',
  )
  console.log(status)
  assert.match(status, /Uid:\s+10001\b.*\nCapEff:\s+0+\nCapBnd:\s+0+\nNoNewPrivs:\s+1/)
  console.log(compose('exec', '--no-tty', 'tool-executor', 'drover', 'doctor', 'tool-executor'))
} catch (error) {
  console.error(compose('logs', '--tail', '20'))
  throw error
} finally {
  compose('down', '--volumes', '--timeout', '5')
  rmSync(dir, { recursive: true })
}
