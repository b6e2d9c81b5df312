import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Home } from '../cli/home.ts'

const tutorial = readFileSync(join(import.meta.dirname, '../../docs/tutorial.md'), 'utf8')

test("the tutorial's agent refunds once, after an approval that outlives kill -9", async () => {
  const home = new Home()
  onTestFinished(() => home.remove())
  const files = [...tutorial.matchAll(/^```(?:ts|yaml)\n(?:\/\/|#) (\S+)\n(.*?)^```$/gms)]
  expect(files.map(([, name]) => name)).toEqual(['refund.ts', 'clerk.ts', 'shop.yml'])
  for (const [, name, text] of files) home.write(name, text, home.project)
  const refunds = join(home.project, 'refunds.txt')

  /** Runs one of the tutorial's commands. */
  async function drover(command: string, id = 'ID') {
    expect(tutorial).toContain(`\ndrover ${command}\n`)
    const words = [...command.replace('ID', id).matchAll(/"([^"]*)"|\S+/g)]
    return (await home.drover(words.map(([word, quoted]) => quoted ?? word))).stdout
  }

  async function up() {
    const command = home.start(['up', '--patch', 'shop.yml'])
    await command.shows('Drover is up')
    return command
  }

  const first = await up()
  await drover('send order-17 "Please refund order 17" --agent support --no-wait')
  await expect.poll(() => drover('approve')).toContain('refund {"order":"17"}')
  first.child.kill('SIGKILL')
  await first.done
  await up()
  expect(existsSync(refunds)).toBe(false)

  await drover('approve ID', (await drover('approve')).split(' ')[0])
  await expect.poll(() => drover('show order-17')).toMatch(/Refunded order 17\.\s*$/)
  expect(readFileSync(refunds, 'utf8')).toBe('17\n')
})
