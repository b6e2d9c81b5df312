import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { Remains } from '../../test/fixture/remains.ts'
import { startDeployment } from '../../test/upgrade/deployment.ts'
import { CURRENT, describeReleases, SERVICES } from '../../test/upgrade/releases.ts'

await describeReleases('an erasure that was under way in', (old) => {
  test('is finished, and its caller on the bus is told', async () => {
    const { stack, nats, start, stop } = await startDeployment()
    onTestFinished(stop)
    const before = await start(old, SERVICES)
    await nats.request({
      id: 'cut',
      session: 'cut',
      content: play(['effect', { text: 'begun', gate: 'never' }]),
    })
    await until('the tool to run', () => stack.effects().includes('begun'))
    const [{ uid }] = await stack.query('select uid from sessions')
    await stack.query(`
      create function put_off() returns trigger language plpgsql as $$ begin new.due = 'infinity'; return new; end $$;
      create trigger put_off before insert on jobs for each row execute function put_off()`)
    await before.api().ok('DELETE', '/v1/sessions/cut')
    await before.kill()
    await stack.query(
      "drop trigger put_off on jobs; update jobs set due = now() where kind <> 'usage'",
    )

    const folder = join(stack.env.DROVER_WORKSPACES!, 'default/sessions', uid, 'files')
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'note'), 'landed late')
    await (await nats.manager())
      .jetstream()
      .publish('drover.events.default.cut.tool.start', '{"data":"landed late"}')
    const remains = new Remains(stack, nats.nc)
    expect(await remains.placesOf('landed late')).toEqual(['DROVER_EVENTS', 'files'])

    await start(CURRENT, SERVICES)
    expect((await nats.reply('cut', 'rejected')).error.code).toBe('SESSION_NOT_FOUND')
    await expect.poll(() => remains.placesOf('landed late')).toEqual([])
  })
})
