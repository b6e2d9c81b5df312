import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Home } from '../cli/home.ts'
import { Api } from '../fixture/api.ts'
import { startModel } from '../fixture/model.ts'
import { bash } from './history.ts'
import { CURRENT, describeReleases } from './releases.ts'
import { survey } from './survey.ts'

await describeReleases('a home of', (old) => {
  test('keeps its sessions and its key, and a new `drover run` works beside the old `drover up`', async () => {
    const model = await startModel()
    const user = new Home(model)
    onTestFinished(() => user.remove().finally(model.stop))

    async function run(drover: string, word: string) {
      const { code, stderr } = await user.drover(
        ['run', '--session', 'work', bash(`echo ${word} >> notes`)],
        {
          program: [drover],
        },
      )
      expect(code, stderr).toBe(0)
    }

    async function up(drover: string) {
      const command = user.start(['up'], { program: [drover], env: { DROVER_DRAIN_SECONDS: '0' } })
      await command.shows('#key=')
      const [, url, key] = /(http:\S+)\/#key=(\w+)\n/.exec(command.stdout)!
      return { command, api: new Api(url!, key!) }
    }

    const before = await up(old)
    await run(old, 'old')
    await before.api.run(bash('echo kept > file'), { session: 'chat' })
    const chat = await survey(before.api, 'chat')
    const work = await before.api.events('work')

    writeFileSync(join(user.project, 'by-hand'), "In no turn's diff")
    await run(CURRENT, 'new')
    expect(readFileSync(join(user.project, 'notes'), 'utf8')).toBe('old\nnew\n')
    await before.command.shows('a newer version of Drover has upgraded this database')
    before.command.child.kill('SIGTERM')
    await before.command.done
    await user.stopped()

    const { api } = await up(CURRENT)
    expect(api.key).toBe(before.api.key)
    expect(await survey(api, 'chat')).toMatchObject(chat)
    expect((await api.events('work')).slice(0, work.length)).toMatchObject(work)
    expect((await api.ok('GET', '/v1/sessions/work/turns/1/diff')).patch).toMatch(/\+old\n$/)
    expect((await api.ok('GET', '/v1/sessions/work/turns/2/diff')).patch).toBe(
      'diff --git a/notes b/notes\n--- a/notes\n+++ b/notes\n@@ -1,1 +1,2 @@\n old\n+new\n',
    )
    const { seq: at } = await api.event('work', 'turn/end')
    const { id } = await api.ok('POST', '/v1/sessions/work/fork', { at })
    expect((await api.run(bash('cat notes'), { session: id })).text).toBe('old\n')
    expect((await api.run(bash('cat file'), { session: 'chat' })).text).toContain('kept')
  })
})
