import { parseOrThrow } from '@drover/contracts/errors'
import { z } from 'zod'

const Settings = z.object({
  DROVER_PORT: z.coerce.number('must be a port number').int().min(0).max(65535).default(3080),
  DROVER_HOST: z.string().default('127.0.0.1'),
  DROVER_DRAIN_SECONDS: z.coerce
    .number('must be a number of seconds')
    .min(0)
    .max(86_400)
    .default(25),
  DROVER_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']))
    .optional(),
})
export type Settings = z.infer<typeof Settings>

/** Reads the process's settings from the environment. An empty variable counts as unset. */
export function readSettings(): Settings {
  const given = Object.keys(Settings.shape).map((name) => [
    name,
    process.env[name]?.trim() || undefined,
  ])
  return parseOrThrow(Settings, Object.fromEntries(given), 'INVALID_CONFIG', 'the environment')
}

export function drainDeadline({ DROVER_DRAIN_SECONDS }: Settings): AbortSignal {
  return AbortSignal.timeout(Math.ceil(DROVER_DRAIN_SECONDS * 1000))
}
