import { z } from 'zod'

/** An id that is safe to use as a NATS subject token, a path segment and a file name. */
export const Id = z
  .string()
  .regex(/^[A-Za-z0-9_-]{1,128}$/, 'must be 1 to 128 letters, digits, "_" or "-"')

/** An agent's name or, for one version of a stored agent, `name@2`. */
export const AgentRef = z
  .string()
  .regex(
    /^[A-Za-z0-9_-]{1,128}(@[1-9]\d{0,8})?$/,
    'must be 1 to 128 letters, digits, "_" or "-", and may end in a version, such as "@2"',
  )

/** A position in a session's log. The first event is 1, so 0 means "before everything". */
export const Seq = z
  .int()
  .min(0)
  .max(2 ** 31 - 1)

/** The tenant of a request that names none. */
export const DEFAULT_TENANT = 'default'
/** The agent of a session that names none. */
export const DEFAULT_AGENT = 'default'
/** The pool of an agent or a worker that names none. */
export const DEFAULT_POOL = 'default'

/** The lane that a deployment uses. Each `drover run` has a lane of its own. */
export const MAIN_LANE = 'main'

/** The names of the five services. */
export const SERVICES = [
  'session-store',
  'agent-loop',
  'llm-gateway',
  'tool-executor',
  'api',
] as const
/** The name of a service. */
export type ServiceName = (typeof SERVICES)[number]
