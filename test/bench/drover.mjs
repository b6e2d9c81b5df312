// Drover, as a service calls it: one POST for each turn.
export async function start({ url, key, agent }) {
  return {
    async turn(session, content) {
      const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' }
      const response = await fetch(`${url}/v1/runs`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ session, content, agent }),
      })
      const outcome = await response.json()
      if (outcome.reason !== 'completed') throw new Error(JSON.stringify(outcome))
      return outcome.text
    },
  }
}
