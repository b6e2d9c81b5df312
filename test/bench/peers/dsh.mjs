// DeepSeek Harness, with its own plugins, persistence and sandbox. Nothing that calls another host is on. One turn at a time.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const here = join(import.meta.dirname, 'dsh')
const disabled = (...ids) => ids.map((id) => ({ id, disabled: true }))

export async function start({ baseURL, dir }) {
  const [home, cwd, tmp] = ['home', 'work', 'tmp'].map((name) => join(dir, name))
  for (const folder of [home, cwd, tmp]) mkdirSync(folder)
  const outside = disabled(
    'session-telemetry-otel',
    'session-title-llm',
    'web-search-deepseek',
    'tool-web',
  )
  writeFileSync(join(home, 'cordis.patch.yml'), JSON.stringify(outside))
  const patch = join(dir, 'bench.patch.yml')
  const plugin = { insert: [{ id: 'bench', name: join(here, 'plugin.mjs') }] }
  writeFileSync(patch, JSON.stringify([...disabled('headless-startup', 'headless-runner'), plugin]))
  const env = {
    PATH: process.env.PATH,
    HOME: dir,
    TMPDIR: tmp,
    DSH_HOME: home,
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: baseURL,
  }
  const main = join(here, 'node_modules/@deepseek-ai/dsh/lib/bin.js')
  const dsh = fork(main, ['--profile', 'headless', '--patch', patch], { cwd, env })
  await once(dsh, 'message')
  return {
    async turn(id, text) {
      dsh.send({ id, text })
      return (await once(dsh, 'message'))[0]
    },
  }
}
