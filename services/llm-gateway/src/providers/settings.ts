import { JsonObject } from '@drover/contracts/content'
import { ModelParams, Price } from '@drover/contracts/llm'
import { z } from 'zod'
import { type Listing, listedPrice, listedWindow, sellerOf } from './catalog.ts'
import { forCloud } from './clouds/settings.ts'
import { makersName } from './names.ts'

const Seconds = z.number().positive()

const ProtocolName = z.enum(['chat-completions', 'responses', 'messages'])
export type ProtocolName = z.infer<typeof ProtocolName>

/** The settings that differ between models, or between the servers that host them. */
export const ModelSettings = z
  .strictObject({
    protocol: ProtocolName.describe('The API that the server speaks'),
    standsFor: z
      .string()
      .trim()
      .min(1)
      .describe(
        "The model behind a deployment's name or an alias. Its rules, window and price apply",
      ),
    contextWindow: z
      .int()
      .positive()
      .describe("The context window, in tokens. Default: the catalog's"),
    price: Price.describe("US dollars per million tokens. Default: the catalog's"),
    maxTokens: z
      .int()
      .positive()
      .describe("The most tokens in a reply, unless the agent's `params` set a limit"),
    images: z.boolean().describe('If false, the model gets a note in place of each image'),
    maxImages: z.int().min(0).describe('The most images in a request. The oldest are left out'),
    maxImageSide: z.int().min(32).describe('A larger image is scaled down to this many pixels'),
    sampling: z.boolean().describe('If false, `temperature` and `topP` are not sent'),
    firstTokenSeconds: Seconds.describe('The timeout for the first event of a reply'),
    silenceSeconds: Seconds.describe('The timeout for each later event'),
    totalSeconds: Seconds.describe('The timeout for the whole reply'),
    headers: z.record(z.string(), z.string()).describe('Added to every request'),
    body: JsonObject.describe('Fields added to every request. `null` removes one'),
    bodyWithTools: JsonObject.describe('Fields added to requests that offer tools'),
    efforts: z
      .partialRecord(ModelParams.shape.reasoningEffort.unwrap(), JsonObject)
      .describe(
        'The request fields to send for each `reasoningEffort`. A level that is left out sends none',
      ),
    maxTokensField: z.enum(['max_tokens', 'max_completion_tokens']),
    reasoningReplay: z
      .enum(['none', 'reasoning', 'reasoning_content', 'reasoning_details', 'thinking'])
      .describe('How earlier reasoning is sent back'),
    reasoningSummary: z.boolean().describe('On Responses, asks for a summary of the reasoning'),
    eagerToolInput: z
      .boolean()
      .describe("On Messages, asks for a call's arguments as they are written"),
    cacheMarks: z
      .boolean()
      .describe('Puts `cache_control` on the system prompt and on the last message'),
    thoughtSignatures: z
      .boolean()
      .describe("Gemini's rule: every step's first call must carry a signature"),
    shortCallIds: z.boolean().describe("Mistral's rule: a call's id is 9 letters and digits"),
    alternateRoles: z.boolean().describe('A user message may only follow an assistant message'),
    nullContent: z
      .boolean()
      .describe('A reply with only calls is sent back with `content: null`, not an empty string'),
    omitKeywords: z.array(z.string()).describe('JSON Schema keywords that the server refuses'),
  })
  .partial()
export type ModelSettings = z.infer<typeof ModelSettings>

/**
 * The timeouts are long because DeepSeek may queue a request for ten minutes, and a model may think
 * silently for several.
 */
export const DEFAULTS = {
  images: true,
  // Claude's limit for a request with many images. Models see little more than this anyway.
  maxImageSide: 2000,
  sampling: true,
  firstTokenSeconds: 660,
  silenceSeconds: 300,
  totalSeconds: 3600,
}

/** What one conversation gives up after its provider has refused a request. */
interface Concessions {
  /** Every image is decoded and written anew, as a plain PNG or JPEG. */
  redrawImages?: boolean
  /** The images to leave out, numbered from the conversation's first. */
  refusedImages?: readonly number[]
  /** The values of `refusedImages` to try next. */
  suspects?: readonly number[][]
  /** The index of the first message whose reasoning is sent back. */
  reasoningFrom?: number
}

export type Settings = ModelSettings &
  typeof DEFAULTS &
  Concessions & { protocol: ProtocolName; listing?: Listing }

/**
 * Settings for the models whose names match, on any protocol or `only` on one. Later rules override
 * earlier ones.
 */
export type ModelRule = readonly [names: RegExp, settings: ModelSettings, only?: ProtocolName]

/** How to reach a provider, and the rules for its models. */
export interface Preset {
  /** What it speaks unless a rule says otherwise. Default: Chat Completions. */
  protocol?: ProtocolName
  /** The secret that holds its key. */
  credential?: string
  /** True if it may be called without a key. */
  keyless?: boolean
  baseUrl?: string
  /** The environment variable that overrides `baseUrl`. */
  baseUrlVariable?: string
  /** The path to use under a base URL that has none. */
  basePath?: string
  /** The environment variable that sets its models' context window. */
  windowVariable?: string
  /** The cloud whose identity it accepts in place of a key. */
  cloud?: 'aws' | 'google' | 'azure'
  /** The environment variables that name its region. With a region, it needs no `baseUrl`. */
  regionVariables?: readonly string[]
  /** Its id in the catalog of windows and prices. */
  seller?: string
  defaultModel?: string
  rules: readonly ModelRule[]
}

export interface Provider extends Preset {
  /** The part of a route before its first slash. */
  name: string
  apiKey?: string
  /** Whether a request without a key may use the process's cloud identity. */
  identity: boolean
  region?: string
  /** The Google Cloud project. */
  project?: string
  /** A row's own settings. They go by the name in the route, and override `rules`. */
  overrides?: readonly ModelRule[]
}

/**
 * Applies rules in order. `headers` and `body` are merged, so that a user's one field does not
 * remove those that the model needs.
 */
function merge({ protocol: usual }: Preset, rules: readonly ModelRule[]): Settings {
  const chosen = rules.findLast(([, { protocol }]) => protocol)?.[1].protocol ?? usual
  let all: Settings = { ...DEFAULTS, protocol: chosen ?? 'chat-completions' }
  const { protocol } = all
  for (const [, more, only = protocol] of rules) {
    if (only === protocol)
      all = {
        ...all,
        ...more,
        protocol,
        headers: { ...all.headers, ...more.headers },
        body: { ...all.body, ...more.body },
      }
  }
  return all
}

/** A model's settings: a row's first, then those of the preset's rules, and then the catalog's. */
export function settingsOf(provider: Preset & Partial<Provider>, model: string): Settings {
  const own = provider.overrides?.filter(([names]) => names.test(model)) ?? []
  const name = own.findLast(([, { standsFor }]) => standsFor)?.[1].standsFor ?? model
  const plain = makersName(name)
  const rules = provider.rules.filter(([names]) => names.test(name) || names.test(plain))
  const settings = forCloud(provider.cloud, merge(provider, [...rules, ...own]))
  const seller = sellerOf(provider, name)
  if (!seller) return settings
  const tier = settings.body?.service_tier
  const listing = { seller, name, serviceTier: typeof tier === 'string' ? tier : undefined }
  return { ...settings, listing, contextWindow: settings.contextWindow ?? listedWindow(listing) }
}

export function priceOf({ price, listing }: Settings): Price | undefined {
  return price ?? (listing && listedPrice(listing))
}
