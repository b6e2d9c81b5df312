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

  // The caller shares the cores that Drover runs on, so this reads the stream without AG-UI's client.
  agUi({ url, key, agent }) {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' }
    return async (id, content) => {
      const body = JSON.stringify({
        threadId: id,
        runId: id,
        messages: [{ id, role: 'user', content }],
      })
      const response = await fetch(`${url}/v1/ag-ui/${agent}`, { method: 'POST', headers, body })
      const events = (await response.text())
        .match(/(?<=^data: ).*/gm)
        .map((data) => JSON.parse(data))
      return {
        text: events
          .flatMap(({ type, delta }) => (type === 'TEXT_MESSAGE_CONTENT' ? delta : []))
          .join(''),
        reason: events.at(-1).outcome?.type === 'success' && 'completed',
      }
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
