import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import { json } from 'node:stream/consumers'

/** Stands in for a long-term memory service. It keeps a note for each student and topic, and knows nothing of Drover. */
export async function startMemory(port: number): Promise<Server> {
  const notes = new Map<string, Map<string, string>>()
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') {
      const student = new URL(request.url ?? '/', 'http://memory').searchParams.get('student') ?? ''
      return response.end(JSON.stringify([...(notes.get(student)?.values() ?? [])]))
    }
    try {
      const { student, topic, text } = (await json(request)) as {
        student: string
        topic: string
        text: string
      }
      notes.set(student, (notes.get(student) ?? new Map()).set(topic, text))
      return response.writeHead(204).end()
    } catch {
      return response.writeHead(400).end()
    }
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return server
}

if (import.meta.main) await startMemory(4100)
