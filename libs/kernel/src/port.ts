import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Fleet } from './fleet.ts'
import { problemWith } from './problem.ts'

/** Longer than the idle timeout of common load balancers, so that they close a connection first. */
const KEEP_ALIVE_MS = 72_000

function sendText(response: ServerResponse, status: number, text: string): void {
  response
    .writeHead(status, {
      'content-type': 'text/plain; charset=utf-8',
      ...(status === 503 && { 'retry-after': '1' }),
    })
    .end(`${text}\n`)
}

async function metrics({ hosts }: Fleet): Promise<string> {
  const ready = hosts.map(
    (host) => `drover_ready{service="${host.service}"} ${Number(host.problems().length === 0)}`,
  )
  const collected = await Promise.all(
    hosts.flatMap((host) => host.hooks.listeners('service/metrics').map((collect) => collect())),
  )
  // Services in one process may share a registry, so remove duplicate texts.
  return [
    '# HELP drover_ready 1 if the service can do its work.',
    '# TYPE drover_ready gauge',
    ...ready,
    ...new Set(collected),
  ].join('\n')
}

/** Answers for an API that is starting or draining, in the error format that its clients expect. */
function sendUnavailable(response: ServerResponse, detail: string): void {
  const problem = problemWith('UNAVAILABLE', detail)
  response
    .writeHead(503, { 'content-type': 'application/problem+json', 'retry-after': '1' })
    .end(JSON.stringify(problem))
}

function answer(fleet: Fleet, request: IncomingMessage, response: ServerResponse): void {
  const path = request.url?.split('?', 1)[0]
  if (path === '/healthz') {
    sendText(response, 200, 'ok')
  } else if (path === '/metrics') {
    metrics(fleet).then(
      (text) => sendText(response, 200, text),
      (error: unknown) => sendText(response, 500, messageOf(error)),
    )
  } else if (
    path === '/readyz' ||
    !fleet.hosts.some((host) =>
      host.hooks.listeners('service/request').some((handle) => handle(request, response)),
    )
  ) {
    const problems = fleet.problems()
    if (problems.length > 0 && path?.startsWith('/v1/'))
      sendUnavailable(response, problems.join('; '))
    else if (problems.length > 0) sendText(response, 503, problems.join('\n'))
    else if (path === '/readyz') sendText(response, 200, 'ready')
    else sendText(response, 404, 'This process serves only /healthz, /readyz and /metrics.')
  }
}

/** Opens the process's HTTP port. It stays open across reloads, so each request calls `current`. */
export async function openPort(port: number, host: string, current: () => Fleet): Promise<Server> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) =>
    answer(current(), request, response),
  )
  try {
    await once(server.listen({ port, host, backlog: 4096 }), 'listening')
    return server
  } catch (error) {
    const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
    const why = taken
      ? 'the port is already in use. Stop what holds it, or set DROVER_PORT to another'
      : messageOf(error)
    throw new DroverError('INVALID_CONFIG', `cannot listen on ${host}:${port}: ${why}`)
  }
}
