/** The models that the live tests call. */
import { PRESETS } from '@drover/llm-gateway/providers/presets'
import { freePort, Process } from '../fixture/processes.ts'

/** The window of the local server, in tokens. Drover is not told, so the server has to refuse. */
const LOCAL_WINDOW = 1024

export interface Target {
  /** The id of its provider's row. Each of its agents' names starts with this. */
  id: string
  model: string
  /** The config of its provider's row. */
  provider: object
  isLocal: boolean
}

/** The routes in DROVER_LIVE_MODELS, or else the default model of each provider that has a key. */
export function hostedTargets(): Target[] {
  const keyed = Object.entries(PRESETS).flatMap(
    ([name, { credential, defaultModel }]: [string, any]) =>
      defaultModel && process.env[credential] ? `${name}/${defaultModel}` : [],
  )
  const routes = process.env.DROVER_LIVE_MODELS?.split(',').filter(Boolean) ?? keyed
  return routes.map((route) => {
    const [preset, ...model] = route.split('/')
    return {
      id: route.replace(/\W/g, '-'),
      model: model.join('/'),
      provider: { preset },
      isLocal: false,
    }
  })
}

const port = await freePort()

/** llama.cpp serves one model in each of the protocols. */
export const LOCAL_TARGETS: Target[] = ['chat-completions', 'responses', 'messages'].map(
  (protocol) => ({
    id: `llamacpp-${protocol}`,
    model: 'local',
    provider: { preset: 'llamacpp', protocol, baseUrl: `http://127.0.0.1:${port}` },
    isLocal: true,
  }),
)

/** With one thread, one slot and no sampling, the same request gets much the same reply. */
export async function startLlamaServer(): Promise<Process> {
  const { DROVER_LIVE_GGUF: model, DROVER_LIVE_TEMPLATE: template } = process.env
  if (!model) throw new Error('run these tests with `npm run test:live`')
  const options = `--host 127.0.0.1 --port ${port} --ctx-size ${LOCAL_WINDOW} --threads 1 --parallel 1 --temp 0`
  const server = new Process('llama-server', [
    ...options.split(' '),
    ...['--model', model],
    ...(template ? ['--chat-template-file', template] : []),
  ])
  await server.until(
    'llama-server',
    async () => (await fetch(`http://127.0.0.1:${port}/health`)).ok,
  )
  return server
}
