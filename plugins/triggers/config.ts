import { AgentRef, DEFAULT_AGENT, DEFAULT_TENANT, Id } from '@drover/contracts/ids'
import { LIMITS, MB } from '@drover/contracts/limits'
import { z } from '@drover/plugin'
import { SENDER_NAMES } from './senders.ts'

const HeaderName = z
  .string()
  .regex(/^[\w-]+$/, "must be a header's name")
  .toLowerCase()

const Secret = z.string().trim().min(16, 'must have 16 characters or more: openssl rand -hex 32')

export const Config = z
  .strictObject({
    agent: AgentRef.default(DEFAULT_AGENT),
    tenant: Id.default(DEFAULT_TENANT),
    prompt: z.string().optional().describe('What to do with a delivery. It comes before the body'),
    workspace: Id.optional().describe('A named workspace for the runs'),
    sender: z.enum(SENDER_NAMES).default('bearer').describe('How the sender proves who it is'),
    secret: Secret,
    previousSecret: Secret.optional().describe('Also accepted, while the secret is being changed'),
    header: HeaderName.optional().describe(
      'For `bearer` and `hmac`: the header that has the secret or the signature',
    ),
    idHeader: HeaderName.optional().describe(
      "For `bearer` and `hmac`: the header that has the delivery's id. Default: Idempotency-Key",
    ),
    repeatSeconds: z
      .number()
      .positive()
      .max(30 * 86_400)
      .default(300)
      .describe('For how long the same body counts as a repeat, if a delivery has no id'),
    maxBytes: z.int().positive().max(LIMITS.bodyBytes).default(MB),
  })
  .refine(({ sender, header }) => sender !== 'hmac' || header, {
    path: ['header'],
    error: 'must name the header that has the signature',
  })
  .refine(({ sender, header, idHeader }) => /bearer|hmac/.test(sender) || !(header ?? idHeader), {
    path: ['sender'],
    error: 'has headers of its own, so leave out `header` and `idHeader`',
  })
export type Config = z.infer<typeof Config>
