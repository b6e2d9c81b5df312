import { Id } from '@drover/contracts/ids'
import { z } from 'zod'

/** YAML reads `PORT: 8080` as a number. */
const Text = z.union([z.string(), z.number(), z.boolean()]).transform(String)
const Names = z
  .array(z.string().min(1))
  .describe("The server's own tool names; a trailing * matches any ending")

export const Config = z
  .strictObject({
    command: z.string().min(1).optional().describe('The program of a stdio server'),
    args: z.array(Text).default([]),
    env: z
      .record(z.string(), Text)
      .default({})
      .describe("The program's environment. It inherits only PATH and HOME"),
    cwd: z
      .string()
      .optional()
      .describe("The program's working directory. Defaults to the patch file's folder"),
    url: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe('The endpoint of an HTTP server'),
    sse: z
      .boolean()
      .optional()
      .describe(
        'Use the older HTTP+SSE transport. Default: true if the path of `url` ends in /sse',
      ),
    headers: z.record(z.string(), Text).default({}),
    credential: Id.optional().describe(
      "Each call carries its caller's stored credential of this name",
    ),
    credentialHeader: z
      .string()
      .regex(/^[\w-]+$/, "must be a header's name")
      .toLowerCase()
      .default('authorization')
      .describe('The header that carries `credential` to an HTTP server'),
    tools: Names.default(['*']),
    concurrencySafe: Names.default([]),
    idempotent: Names.default([]),
    instructions: z
      .boolean()
      .default(true)
      .describe("Add the server's instructions to the prompt of agents that have its tools"),
    optIn: z.boolean().default(false).describe('Only agents that name its tools see them'),
    pool: Id.optional().describe('Only workers of this pool run its tools'),
    timeoutMs: z
      .int()
      .positive()
      .max(2 ** 31 - 1)
      .default(600_000)
      .describe('The timeout of one call'),
    probeMs: z
      .int()
      .positive()
      .max(60_000)
      .default(5000)
      .describe(
        'How long to wait for a stdio server before trying the previous protocol version. If it rejects that, the wait is a minute',
      ),
    startMs: z
      .int()
      .min(0)
      .default(10_000)
      .describe("How long a worker's start waits for the server's tools"),
  })
  .refine(
    ({ command, url }) => !command !== !url,
    'give either `command`, for a stdio server, or `url`, for an HTTP one',
  )
export type Config = z.infer<typeof Config>
