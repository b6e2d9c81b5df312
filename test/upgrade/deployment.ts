import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import { Api } from '../fixture/api.ts'
import { NatsClient } from '../fixture/nats.ts'
import { freePort, Process } from '../fixture/processes.ts'
import { API_KEY, type StackOptions, startStack, TEST_TOOLS } from '../fixture/stack.ts'

/** A scripted OpenID Connect provider, whose users are in the tenant `shop`. */
async function startIssuer() {
  const { publicKey, privateKey } = await generateKeyPair('ES256')
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] })
  const server = createServer((_, response) => response.end(keys))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return {
    stop: () => server.close().closeAllConnections(),
    config: {
      issuer,
      jwksUrl: `${issuer}/keys`,
      audience: 'drover',
      tenant: 'shop',
      scopes: ['read', 'run'],
    },
    tokenOf: (sub: string) =>
      new SignJWT({ iss: issuer, aud: 'drover', sub })
        .setProtectedHeader({ alg: 'ES256' })
        .setExpirationTime('1h')
        .sign(privateKey),
  }
}

export interface Server extends Process {
  ready(): Promise<Server>
  /** A client of this process's HTTP API. By default, the operator's. */
  api(key?: string): Api
}

export type Deployment = Awaited<ReturnType<typeof startDeployment>>

/** Servers, a volume and a patch that any version of Drover can be started on. */
export async function startDeployment({
  patch = [],
  script,
}: Pick<StackOptions, 'patch' | 'script'> = {}) {
  const issuer = await startIssuer()
  const { HOME, DROVER_TOOLS, XDG_CACHE_HOME } = process.env
  const stack = await startStack({
    processes: [],
    script,
    patch: [TEST_TOOLS, { id: 'oidc', config: { issuers: [issuer.config] } }, ...patch],
    env: { HOME, DROVER_TOOLS, XDG_CACHE_HOME },
  })
  const nats = await NatsClient.connect(stack.servers.nats.url)
  const started: Server[] = []

  async function stop() {
    issuer.stop()
    await Promise.all([nats.nc.close(), ...started.map((server) => server.kill())])
    await stack.stop()
  }

  /** Runs `drover serve`, without waiting for it to be ready. */
  async function serve(
    drover: string,
    services: string[],
    env: Record<string, string> = {},
  ): Promise<Server> {
    const port = await freePort()
    const url = `http://127.0.0.1:${port}`
    const options = { cwd: stack.dir, env: { ...stack.env, ...env, DROVER_PORT: `${port}` } }
    const server: Server = Object.assign(
      new Process(drover, ['serve', ...services, '--patch', stack.patchFile], options),
      {
        ready: () =>
          server
            .until(`${services} to be ready`, async () => (await fetch(`${url}/readyz`)).ok)
            .then(() => server),
        api: (key = API_KEY) => new Api(url, key),
      },
    )
    started.push(server)
    return server
  }

  const start = async (...args: Parameters<typeof serve>) => (await serve(...args)).ready()
  return { stack, nats, serve, start, stop, tokenOf: issuer.tokenOf }
}
