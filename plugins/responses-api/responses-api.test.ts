import { Agent, OpenAIProvider, Runner, setTracingDisabled, tool } from '@openai/agents'
import OpenAI from 'openai'
import { zodTextFormat } from 'openai/helpers/zod'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { z } from 'zod'
import { cutOnce } from '../../test/fixture/interruptions.ts'
import { obey, play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import {
  API_KEY,
  CAREFUL_AGENT,
  type Stack,
  startStack,
  TEST_TOOLS,
} from '../../test/fixture/stack.ts'

setTracingDisabled(true)

let stack: Stack
let responses: OpenAI['responses']

beforeAll(async () => {
  stack = await startStack({ patch: [TEST_TOOLS, CAREFUL_AGENT] })
  responses = new OpenAI({ baseURL: `${stack.api.url}/v1`, apiKey: API_KEY }).responses
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(() => stack?.stop())

const model = 'careful'
const tools = [{ type: 'function', name: 'locate', parameters: {}, strict: false } as const]
const lastRequest = () => stack.model.requests.at(-1)!.body
const seenByModel = () =>
  lastRequest()
    .messages.filter(({ role }) => role === 'user' || role === 'assistant')
    .map(({ content }) => content)
const ended = (id: string) =>
  until('the response to end', async () => {
    const response = await responses.retrieve(id)
    return response.status !== 'in_progress' && response
  }) as Promise<OpenAI.Responses.Response>

describe.each([
  ['in one piece', (body: any) => responses.create({ model, ...body })],
  ['streamed', (body: any) => responses.stream({ model, ...body }).finalResponse()],
])("OpenAI's client, %s", (name, create) => {
  test('continues the latest response, or an earlier one', async () => {
    const first = await create({ input: 'one', metadata: { ticket: '7' } })
    expect(first).toMatchObject({ status: 'completed', output_text: 'You said: one', model })
    expect(first.usage!.total_tokens).toBeGreaterThan(0)
    await create({ input: 'two', previous_response_id: first.id })
    expect(seenByModel()).toEqual(['one', 'You said: one', 'two'])
    await create({ input: 'other', previous_response_id: first.id })
    expect(seenByModel()).toEqual(['one', 'You said: one', 'other'])

    const { id, output_text, metadata, usage } = first
    expect(await responses.retrieve(id)).toMatchObject({ id, output_text, metadata, usage })
  })

  test('runs function calls, by previous_response_id or by resending the input', async () => {
    const text = `between ${name}`
    const both: any = [1, 2].map((n) => ['locate', { n }])
    const input = play(both, ['parallel_effect', { text }], ['locate', { n: 3 }])
    const outputs = ({ output }: OpenAI.Responses.Response) =>
      output.map(({ call_id, arguments: output }: any) => ({
        type: 'function_call_output',
        call_id,
        output,
      }))
    const first = await create({ input, tools })
    expect(first.output).toMatchObject([{ name: 'locate' }, { name: 'locate' }])
    const second = await create({ input: outputs(first), previous_response_id: first.id })
    const history = [first, second].flatMap((each) => [...each.output, ...outputs(each)])
    const third = await create({ input: [{ role: 'user', content: input }, ...history], tools })

    expect(third.output_text).toBe(`{"n":1}\n{"n":2}\n${text}\n{"n":3}`)
    expect(stack.effects().filter((line) => line === text)).toHaveLength(1)
    for (const each of [first, second])
      expect(outputs(await responses.retrieve(each.id))).toEqual(outputs(each))
  })

  test('is told of a pending approval, and gets the answer under the same id', async () => {
    const { id, status, output_text } = await create({ input: play(['effect', { text: name }]) })
    expect(status).toBe('in_progress')
    expect((await responses.retrieve(id)).output_text).toBe(output_text)
    await stack.api.ok('POST', /\/v1\/approvals\/[\w-]+/.exec(output_text)![0], {
      decision: 'allow',
    })
    expect(await ended(id)).toMatchObject({ status: 'completed', output_text: name })
    expect((await responses.stream({ response_id: id }).finalResponse()).output_text).toBe(name)
  })

  test('gets only valid structured output', async () => {
    const replies = ['Soon.', 'Here: {"n": 1}']
    stack.model.script = () => replies.shift()
    const format = zodTextFormat(z.object({ n: z.number() }), 'count')
    expect((await create({ input: 'count', text: { format } })).output_text).toBe('{"n":1}')
  })
})

describe("OpenAI's client", () => {
  test('streams reasoning and text, and a retried reply leaves its draft out', async () => {
    const seen = Promise.withResolvers<void>()
    cutOnce(stack, seen.promise, { reasoning: 'Hmm.', text: 'final' } as any)
    const stream = responses.stream({ model, input: 'write' })
    stream.on('response.output_text.delta', () => seen.resolve())
    const numbers = (await Array.fromAsync(stream)).map((event) => event.sequence_number)
    expect(numbers).toEqual([...numbers.keys()])
    const { id, output } = await stream.finalResponse()
    expect(output).toMatchObject([
      { summary: [{ text: 'Hmm.' }] },
      { content: [{ text: 'final' }] },
    ])
    expect((await responses.stream({ response_id: id }).finalResponse()).output_text).toBe('final')
  })

  test('polls and cancels background responses', async () => {
    const rest = Promise.withResolvers<string>()
    stack.model.script = () => ({ text: 'Half', hold: rest.promise })
    const start = (more = {}) =>
      responses.create({ model, input: 'slow', background: true, ...more })
    const first = await start()
    expect((await responses.retrieve(first.id)).status).toBe('in_progress')
    expect((await responses.cancel(first.id)).status).toBe('cancelled')

    const second = await start({ previous_response_id: first.id })
    expect((await responses.cancel(first.id)).status).toBe('cancelled')
    rest.resolve(' and half')
    expect(await ended(second.id)).toMatchObject({
      status: 'completed',
      output_text: 'Half and half',
    })
  })

  test('may send any parameter, a history, references or a conversation', async () => {
    const { data: first, response } = await responses
      .create({
        model,
        instructions: 'Be brief.',
        input: [
          { role: 'developer', content: 'Rule one.' },
          { role: 'user', content: 'Earlier.' },
          { type: 'reasoning', id: 'rs_1', summary: [] },
          { role: 'assistant', content: 'Yes.' },
          {
            role: 'user',
            content: [{ type: 'input_file', filename: 'a.txt', file_data: btoa('Now.') }],
          },
        ],
        tools: [...tools, { type: 'web_search' }],
        tool_choice: 'none',
        temperature: 0.2,
        safety_identifier: 'someone',
      })
      .withResponse()
    expect(JSON.stringify(lastRequest().messages)).toMatch(/Rule one.*Earlier.*Yes.*Now/)
    expect(JSON.stringify(lastRequest().messages)).toContain('Be brief.')
    expect(JSON.stringify(lastRequest().tools)).not.toContain('"locate"')
    expect(response.headers.get('drover-ignored')).toMatch(/temperature.*tools\.web_search/)

    const reference = { type: 'item_reference', id: first.output[0]!.id! } as const
    await responses.create({ model, input: [reference, { role: 'user', content: 'More.' }] })
    expect(seenByModel()).toContain(first.output_text)

    for (const input of ['one', 'two']) await responses.create({ model, input, conversation: 'c' })
    expect(seenByModel()).toEqual(['one', 'You said: one', 'two'])
  })

  test('gets errors in its own format, and does not retry a failed turn', async () => {
    const refusal = (body: object) =>
      responses.create({ model, input: 'hi', ...body }).catch(({ message }) => message)
    const output = { type: 'function_call_output', call_id: 'call_1', output: '' }
    const image = { type: 'input_image', image_url: 'http://127.0.0.1/a.png' }
    expect(await refusal({ model: 'gpt' })).toMatch(/^404 .*gpt/)
    expect(await refusal({ previous_response_id: 'resp_1' })).toMatch(/^404 .*resp_1/)
    expect(await refusal({ input: [output] })).toMatch(/^404 .*call_1/)
    expect(await refusal({ input: [{ role: 'user', content: [image] }] })).toMatch(/^400 .*data:/)
    expect(await refusal({ tools: [{ type: 'function', name: 'echo' }] })).toMatch(/^400 .*echo/)

    const { id } = await responses.create({ model, input: 'mine' })
    const theirs = { model, input: 'hi', previous_response_id: id }
    expect((await stack.api.as('bob').send('POST', '/v1/responses', theirs)).status).toBe(404)

    const before = stack.model.requests.length
    stack.model.script = () => ({ status: 400, error: { message: 'no such model' } })
    expect(await refusal({})).toMatch(/^502 .*no such model/)
    expect(stack.model.requests).toHaveLength(before + 1)
    const failed = await responses.stream({ model, input: 'hi' }).finalResponse()
    expect([failed.status, failed.error?.message]).toEqual([
      'failed',
      expect.stringMatching(/such/),
    ])
  })
})

test.each([false, true])(
  'the Agents SDK runs tools across a handoff (stream: %s)',
  async (stream) => {
    const weather = tool({
      name: 'weather',
      description: 'The weather in a city',
      parameters: z.object({ city: z.string() }),
      execute: ({ city }) => `Rain in ${city}`,
    })
    const forecaster = new Agent({
      name: 'Forecaster',
      model,
      instructions: 'Forecast.',
      tools: [weather],
    })
    const triage = new Agent({
      name: 'Triage',
      model,
      instructions: 'Route.',
      handoffs: [forecaster],
    })
    const steps = [
      {
        reasoning: 'Hmm.',
        text: 'One moment.',
        calls: [{ name: 'transfer_to_Forecaster', arguments: {} }],
      },
      { calls: [{ name: 'weather', arguments: { city: 'Oslo' } }] },
      { text: 'Take a coat.' },
      { text: 'Tomorrow too.' },
    ]
    stack.model.script = () => steps.shift()
    const modelProvider = new OpenAIProvider({ baseURL: `${stack.api.url}/v1`, apiKey: API_KEY })
    const runner = new Runner({ modelProvider })

    const result: any = await runner.run(triage, 'Weather?', { stream } as any)
    await result.completed
    expect([result.finalOutput, result.lastAgent.name]).toEqual(['Take a coat.', 'Forecaster'])
    expect(JSON.stringify(lastRequest().messages)).toMatch(/Forecast\..*Rain in Oslo/)

    const next = await runner.run(forecaster, [
      ...result.history,
      { role: 'user', content: 'And?' },
    ])
    expect(next.finalOutput).toBe('Tomorrow too.')
    expect(JSON.stringify(lastRequest().messages)).toMatch(/Weather\?.*Rain in Oslo.*coat.*And\?/)
  },
)
