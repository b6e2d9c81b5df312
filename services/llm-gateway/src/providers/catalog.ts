import { createRequire } from 'node:module'
import type { Price } from '@drover/contracts/llm'
import type { ModelPrice, PriceCalculation } from '@pydantic/genai-prices'
import { makersName } from './names.ts'
import type { Preset } from './settings.ts'

/** The release of `@pydantic/genai-prices` that Drover pins. Only its bundled data is used. */
export const CATALOG = { version: '0.1.13', date: '2026-10-15' }

const require = createRequire(import.meta.url)

/** It is large, so it is loaded at the first use, which cannot wait for an `import`. */
const catalog = (): typeof import('@pydantic/genai-prices') => require('@pydantic/genai-prices')

/** The models that only their makers and their resellers can serve. */
const CLOSED = /^(gpt-\d|o\d|chatgpt-|codex-|claude-|gemini-|grok-)/

/** Variants that do not cost what their base model does. */
const OWN_PRICE = /^ft:|:free$/

/** Windows for the models that the catalog lacks, or lists without one. The first match wins. */
const FAMILIES: [names: RegExp, window: number][] = [
  [/^claude-([a-z]+-[5-9]\b|mythos)/, 1_000_000],
  [/^claude-/, 200_000],
  [/^(gemini-|deepseek-(flash|v4)|gpt-[6-9])/, 1_000_000],
  [/^gpt-5/, 400_000],
  [/^o\d/, 200_000],
]

/** Where to look a model up. */
export interface Listing {
  /** The provider's id in the catalog. */
  seller: string
  /** The name that the seller knows it by. */
  name: string
  serviceTier?: string
}

/** The catalog's id of the provider that serves a model. A server of one's own has none. */
export function sellerOf({ seller, baseUrl }: Preset, name: string): string | undefined {
  const known = baseUrl?.startsWith('https:') && catalog().findProvider({ providerApiUrl: baseUrl })
  if (known) return known.id
  // The preset `openai` also serves for any other server.
  return seller === 'openai' && !CLOSED.test(makersName(name)) ? undefined : seller
}

function find({ seller, name, serviceTier }: Listing): PriceCalculation | undefined {
  const priceContext = serviceTier ? { service_tier: serviceTier } : undefined
  const plain = makersName(name)
  // Bedrock lists its regional prices under the maker's prefix.
  const alias = seller === 'aws' ? `anthropic.${plain}` : plain
  for (const id of OWN_PRICE.test(name) ? [name] : [name, alias]) {
    const found = catalog().calcPrice({}, id, { providerId: seller, priceContext })
    if (found) return found
  }
  return undefined
}

/** The most tokens that a model takes. If its seller gives no window, its maker's applies. */
export function listedWindow(listing: Listing): number | undefined {
  const name = makersName(listing.name)
  const window =
    find(listing)?.model.context_window ??
    catalog().calcPrice({}, name)?.model.context_window ??
    FAMILIES.find(([family]) => family.test(name))?.[1]
  // The catalog counts the 128,000 tokens that these keep for the reply, and that no prompt may use.
  return window === 400_000 && name.startsWith('gpt-') ? 272_000 : window
}

function ratesAt(prices: ModelPrice, inputTokens: number): Omit<Price, 'tiers'> {
  const rate = (key: string): number | undefined => {
    const listed = prices[key]
    return typeof listed === 'object'
      ? (listed.tiers.findLast(({ start }) => inputTokens > start)?.price ?? listed.base)
      : listed
  }
  return {
    input: rate('input_mtok') ?? 0,
    output: rate('output_mtok') ?? 0,
    cachedInput: rate('cache_read_mtok'),
    cacheWrite: rate('cache_write_mtok'),
  }
}

function toPrice(prices: ModelPrice): Price {
  const starts = Object.values(prices).flatMap((listed) =>
    typeof listed === 'object' ? listed.tiers.map(({ start }) => start) : [],
  )
  return {
    ...ratesAt(prices, 0),
    tiers: [...new Set(starts)].map((above) => ({ above, ...ratesAt(prices, above + 1) })),
  }
}

const recent = new WeakMap<Listing, { minute: number; price: Price | undefined }>()

/**
 * What the seller charges for a model in this minute: some prices change at a date, or with the time
 * of day. A price is never guessed from another model's or another seller's.
 */
export function listedPrice(listing: Listing): Price | undefined {
  const minute = Math.floor(Date.now() / 60_000)
  const known = recent.get(listing)
  if (known?.minute === minute) return known.price
  const prices = find(listing)?.model_price
  const price = prices && toPrice(prices)
  recent.set(listing, { minute, price })
  return price
}
