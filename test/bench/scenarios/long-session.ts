import { APART, startStack, TEST_TOOLS } from '../../fixture/stack.ts'
import { marathon } from '../../sessions/marathon.ts'
import { strictProvider } from '../../sessions/strict-provider.ts'
import { serviceMemory } from '../memory.ts'

const WINDOW = 32_000

/** One turn on a 32k window. The first fifth warms up; the second is compared with the last. */
export default async function (steps = 10_000) {
  const config = { model: `strict/${WINDOW}`, maxSteps: steps + 1, tools: { allow: ['echo'] } }
  const rows = [strictProvider(WINDOW), { id: 'runner', name: 'drover-harness/agent', config }]
  const stack = await startStack({ processes: APART, patch: [TEST_TOOLS, { insert: rows }] })
  try {
    const fifth = Math.floor(steps / 5)
    const marks: { ms: number; mb: number }[] = []
    const { outcome, refusals, compactions, prefixBreaks } = await marathon(
      stack,
      'runner',
      WINDOW,
      steps,
      (step) => {
        if (step % fifth === 0) marks.push({ ms: performance.now(), mb: serviceMemory(stack) })
      },
    )
    if (outcome.reason !== 'completed')
      throw new Error(`the turn did not finish: ${JSON.stringify(outcome)}`)
    const perStep = (end: number) => (marks[end]!.ms - marks[end - 1]!.ms) / fifth
    const name = `${steps.toLocaleString('en')} steps on a 32k window`
    return [
      { measure: `${name}: a step, in the second fifth`, value: perStep(2), unit: 'ms' },
      {
        measure: `${name}: a step, in the last fifth`,
        value: perStep(5),
        unit: 'ms',
        target: 'no more',
      },
      { measure: `${name}: service memory, after two fifths`, value: marks[2]!.mb, unit: 'MB' },
      {
        measure: `${name}: service memory, at the end`,
        value: marks[5]!.mb,
        unit: 'MB',
        target: 'flat',
      },
      { measure: `${name}: compactions`, value: compactions.length, unit: '' },
      {
        measure: `${name}: other changes to the prefix`,
        value: prefixBreaks - compactions.length,
        unit: '',
        target: '0',
      },
      { measure: `${name}: requests refused`, value: refusals.length, unit: '', target: '0' },
    ]
  } finally {
    await stack.stop()
  }
}
