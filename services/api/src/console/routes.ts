import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { extname, join, relative } from 'node:path'
import { brotliCompressSync, constants, gzipSync } from 'node:zlib'
import { type Context, Service } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import { Renderer } from '@drover/contracts/fleet'
import { listOf } from '@drover/contracts/http'
import type { SignInProvider } from '@drover/contracts/sign-in'
import { Registry } from '@drover/kernel/scope'
import type { RendererOptions, WebConsole } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { checkRegistration } from '@drover/runtime/registration'
import type { FastifyReply, FastifyRequest } from 'fastify'
import { z } from 'zod'

export const inject = ['http']

export const Config = z.strictObject({
  root: z.string().describe("The folder of the console's built files"),
})

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

function policyFor(providers: readonly SignInProvider[]): string {
  const urls = providers.flatMap(({ issuer, origins }) => [issuer, ...origins])
  const connect = ["connect-src 'self'", ...urls.map((url) => new URL(url).origin)]
  return `${CONTENT_SECURITY_POLICY}; ${connect.join(' ')}`
}

const CONTENT_TYPES: Record<string, string | undefined> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
}

/** The first part of the path of each of the console's views. */
const VIEWS = [
  'sessions',
  'inbox',
  'agents',
  'evals',
  'schedules',
  'usage',
  'keys',
  'credentials',
  'memories',
  'fleet',
]

interface Asset {
  type: string
  bytes: Buffer
  gzip?: Buffer
  br?: Buffer
}

/** Brotli's two highest levels would hold up the process for a second. */
const COMPRESSORS = {
  br: (bytes: Buffer) =>
    brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }),
  gzip: gzipSync,
}

const RendererShape = z
  .object({
    tool: z.string().optional(),
    event: z.string().optional(),
    module: z.union([z.string(), z.instanceof(URL)], 'must be a path or a URL'),
  })
  .refine(({ tool, event }) => tool ?? event, 'needs `tool` or `event`')

class ConsoleService extends Service implements WebConsole {
  readonly renderers = new Registry<Renderer & Asset>()
  readonly providers = new Registry<SignInProvider>()

  signIn(provider: SignInProvider): () => void {
    return this.providers.add(this.ctx, provider)
  }

  renderer({ tool, event, module }: RendererOptions): () => void {
    checkRegistration(RendererShape, { tool, event, module }, 'renderer', tool ?? event)
    const bytes = readFileSync(module)
    return this.renderers.add(this.ctx, {
      tool,
      event,
      bytes,
      type: 'text/javascript',
      url: `/assets/renderer-${hash('sha256', bytes).slice(0, 16)}.js`,
    })
  }
}

async function readAssets(root: string): Promise<Map<string, Asset>> {
  const files = (await readdir(root, { recursive: true, withFileTypes: true })).filter((entry) =>
    entry.isFile(),
  )
  const read = async (path: string): Promise<[string, Asset]> => [
    `/${relative(root, path)}`,
    {
      type: CONTENT_TYPES[extname(path)] ?? 'application/octet-stream',
      bytes: await readFile(path),
    },
  ]
  return new Map(
    await Promise.all(files.map(({ parentPath, name }) => read(join(parentPath, name)))),
  )
}

/**
 * Serves the console's files and plugins' renderers, from one origin. The files hold no tenant's
 * data, so they are public.
 */
export function apply(ctx: Context, { root }: z.infer<typeof Config>): void {
  const { app } = ctx.http
  const { renderers, providers } = new ConsoleService(ctx, 'console')
  let assets: Map<string, Asset> | undefined

  async function send(
    path: string,
    { headers }: FastifyRequest,
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    assets ??= await readAssets(root).catch(() => {
      throw new DroverError('NOT_FOUND', 'the console has not been built. ./drover up builds it')
    })
    const asset = assets.get(path) ?? renderers.list().find(({ url }) => url === path)
    if (!asset) throw new DroverError('NOT_FOUND', `there is no file ${path}`)
    reply.type(`${asset.type}; charset=utf-8`).headers({
      'content-security-policy': policyFor(providers.list()),
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      // An asset's name includes the hash of its content, so it can be cached for ever.
      'cache-control': path.startsWith('/assets/')
        ? 'public, max-age=31536000, immutable'
        : 'no-cache',
      vary: 'accept-encoding',
    })
    const encoding = (['br', 'gzip'] as const).find((name) =>
      headers['accept-encoding']?.includes(name),
    )
    if (!encoding) return reply.send(asset.bytes)
    asset[encoding] ??= COMPRESSORS[encoding](asset.bytes)
    return reply.header('content-encoding', encoding).send(asset[encoding])
  }

  const publicRoute = { config: { scope: 'public' } } as const
  for (const page of ['/', '/sign-in', ...VIEWS.flatMap((view) => [`/${view}`, `/${view}/*`])])
    app.get(page, publicRoute, (request, reply) => send('/index.html', request, reply))
  for (const file of ['/icon.svg', '/assets/*'])
    app.get(file, publicRoute, (request, reply) =>
      send(request.url.split('?')[0] ?? '', request, reply),
    )
  app.get('/sign-in.json', publicRoute, async () => providers.list())

  app.get(
    '/v1/renderers',
    {
      schema: {
        summary: "List the modules that draw plugins' tools and events",
        response: { 200: listOf(Renderer) },
      },
    },
    async () => ({
      items: renderers.list().map(({ tool, event, url }) => ({ tool, event, url })),
      next: null,
    }),
  )
}
