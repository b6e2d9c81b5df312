/** The caller shares the cores that Drover runs on, so this reads a stream without its makers' client. */
async function eventsOf(url, key, body) {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' }
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })
  return (await response.text()).match(/(?<=^data: )\{.*/gm).map((data) => JSON.parse(data))
}

const deltasOf = (events, kind) =>
  events.flatMap(({ type, delta }) => (type === kind ? delta : [])).join('')

// Drover, through each interface that a service might call. The side-by-side benchmark uses `http`: one POST for each turn.
const interfaces = {
  http({ url, key, agent }) {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' }
    return async (session, content) =>
      (
        await fetch(`${url}/v1/runs`, {
          method: 'POST',
          headers,
          body: JSON.stringify({ session, content, agent }),
        })
      ).json()
  },

  async sdk({ url, key, agent }) {
    const drover = new (await import('@drover/client')).Drover({ url, key })
    return (session, content) => drover.run({ session, content, agent })
  },

  async sdkWithTool({ url, key, agent }) {
    const drover = new (await import('@drover/client')).Drover({ url, key })
    const inputSchema = { type: 'object', properties: { text: { type: 'string' } } }
    const tools = [{ name: 'own_echo', inputSchema, execute: ({ text }) => text }]
    return (session, content) => drover.run({ session, content, agent, tools })
  },

  async sse({ url, key, agent }) {
    const drover = new (await import('@drover/client')).Drover({ url, key })
    return async (session, content) => {
      await drover.start({ session, content, agent })
      let text
      for await (const { type, data } of drover.session(session).events()) {
        if (type === 'assistant/message') text = data.text
        if (type === 'turn/end') return { ...data, text }
      }
    }
  },

  async openai({ url, key, agent }) {
    const client = new (await import('openai')).OpenAI({ baseURL: `${url}/v1`, apiKey: key })
    return async (_, content) => {
      const [{ message, finish_reason }] = (
        await client.chat.completions.create({
          model: agent,
          messages: [{ role: 'user', content }],
        })
      ).choices
      return {
        text: message.content,
        reason: finish_reason === 'stop' ? 'completed' : finish_reason,
      }
    }
  },

  async openaiStream({ url, key, agent }) {
    const client = new (await import('openai')).OpenAI({ baseURL: `${url}/v1`, apiKey: key })
    return async (_, content) => {
      const request = { model: agent, messages: [{ role: 'user', content }], stream: true }
      const outcome = { text: '' }
      for await (const { choices } of await client.chat.completions.create(request)) {
        outcome.text += choices[0].delta.content ?? ''
        if (choices[0].finish_reason === 'stop') outcome.reason = 'completed'
      }
      return outcome
    }
  },

  async responses({ url, key, agent }) {
    const client = new (await import('openai')).OpenAI({ baseURL: `${url}/v1`, apiKey: key })
    return async (_, input) => {
      const { output_text, status } = await client.responses.create({ model: agent, input })
      return { text: output_text, reason: status }
    }
  },

  responsesStream:
    ({ url, key, agent }) =>
    async (_, input) => {
      const events = await eventsOf(`${url}/v1/responses`, key, {
        model: agent,
        input,
        stream: true,
      })
      return {
        text: deltasOf(events, 'response.output_text.delta'),
        reason: events.at(-1).response?.status,
      }
    },

  agUi:
    ({ url, key, agent }) =>
    async (id, content) => {
      const body = { threadId: id, runId: id, messages: [{ id, role: 'user', content }] }
      const events = await eventsOf(`${url}/v1/ag-ui/${agent}`, key, body)
      return {
        text: deltasOf(events, 'TEXT_MESSAGE_CONTENT'),
        reason: events.at(-1).outcome?.type === 'success' && 'completed',
      }
    },

  aiSdk:
    ({ url, key, agent }) =>
    async (id, text) => {
      const body = { id, messages: [{ id, role: 'user', parts: [{ type: 'text', text }] }] }
      const events = await eventsOf(`${url}/v1/ai-sdk/${agent}`, key, body)
      return {
        text: deltasOf(events, 'text-delta'),
        reason: events.at(-1).finishReason === 'stop' && 'completed',
      }
    },

  async nats({ nats: servers, agent }) {
    const nats = await (await import('@nats-io/transport-node')).connect({
      servers,
      noAsyncTraces: true,
    })
    const waiting = new Map()
    nats.subscribe('drover.replies.default.*', {
      callback(_, message) {
        const reply = message.json()
        if (reply.status === 'finished' || reply.status === 'rejected')
          waiting.get(reply.id)?.(reply)
      },
    })
    return (id, content) => {
      nats.publish('drover.requests.default', JSON.stringify({ id, content, agent }))
      return new Promise((resolve) => waiting.set(id, resolve)).finally(() => waiting.delete(id))
    }
  },
}

export async function start({ through = 'http', ...options }) {
  const run = await interfaces[through](options)
  return {
    async turn(id, content) {
      const outcome = await run(id, content)
      if (outcome.reason !== 'completed') throw new Error(JSON.stringify(outcome))
      return outcome.text
    },
  }
}
