/** The quirks of each family of models. Providers that host the same family share them. */
import type { JsonObject } from '@drover/contracts/content'
import type { ModelRule, ModelSettings } from './settings.ts'

const LEVELS = ['none', 'minimal', 'low', 'medium', 'high', 'max'] as const

/**
 * Maps each of `LEVELS`, in order, to the server's nearest level in the space-separated `names`.
 */
export function efforts(
  names: string,
  fields = (name: string): JsonObject => ({ reasoning_effort: name }),
): ModelSettings['efforts'] {
  return Object.fromEntries(names.split(' ').map((name, index) => [LEVELS[index], fields(name)]))
}

export const EVERY = /^/

export const DEFAULT_EFFORTS = efforts('none minimal low medium high max')

export const REASONING_MODELS = /^(gpt-[5-9]|o\d|codex-)/

export const GPT: ModelRule[] = [
  [/^(gpt-\d|o\d)/, { maxTokensField: 'max_completion_tokens' }],
  [/^(gpt-[34]|chatgpt-)/, { efforts: {} }],
  [/^o\d/, { sampling: false, efforts: efforts('low low low medium high high') }],
  [/^gpt-[5-9]/, { sampling: false, efforts: efforts('none low low medium high xhigh') }],
  [/^gpt-5(-|$)/, { efforts: efforts('minimal minimal low medium high high') }],
  [/^gpt-5\.1/, { efforts: efforts('none low low medium high high') }],
  [/^gpt-5\.[1-9].*-codex/, { efforts: efforts('low low low medium high xhigh') }],
  [/^gpt-5(\.1)?-codex(?!-max)/, { efforts: efforts('low low low medium high high') }],
  [/^gpt-5\.[6-9]/, { efforts: efforts('none low low medium high max') }, 'responses'],
  // These cannot turn reasoning off.
  [/^gpt-[6-9]/, { efforts: efforts('low low low medium high xhigh') }],
  [/^gpt-[6-9]/, { efforts: efforts('low low low medium high max') }, 'responses'],
  [/^gpt-5\.\d+-pro/, { efforts: efforts('medium medium medium medium high xhigh') }],
  [/^gpt-5-pro/, { efforts: efforts('high high high high high high') }],
  // Nothing need arrive between the start of a reply and the end of its reasoning.
  [REASONING_MODELS, { reasoningSummary: true, silenceSeconds: 900 }, 'responses'],
  [/^gpt-.*-chat/, { contextWindow: 128_000, efforts: {}, reasoningSummary: false }],
  [/^(gpt-[34]|chatgpt-|gpt-5-chat)/, { reasoningReplay: 'none' }, 'responses'],
  // These refuse tools unless reasoning is off. Later models take tools only on Responses.
  [
    /^gpt-(5\.[6-9]|6-(sol|luna))/,
    { bodyWithTools: { reasoning_effort: 'none' } },
    'chat-completions',
  ],
]

/** Behind a router, Claude caches a prompt only up to a mark. */
export const ROUTED_CLAUDE: ModelRule = [/claude/i, { cacheMarks: true }, 'chat-completions']

/** Rules that open models' chat templates require, whichever server hosts them. */
export const TEMPLATES: ModelRule[] = [
  [/stral|mixtral/i, { shortCallIds: true, alternateRoles: true }],
  [/gemma-?[23]/i, { alternateRoles: true }],
]

const adaptive = (more: JsonObject = {}): JsonObject => ({
  thinking: { type: 'adaptive', display: 'summarized', ...more },
})
/**
 * A compaction or a changed prompt invalidates later signatures. With this setting the API drops
 * those blocks, and does not reject the request.
 */
const DROP_STALE_THINKING = adaptive({ block_binding: { prefix_mismatch_behavior: 'drop_block' } })

export const CLAUDE: ModelRule[] = [
  [
    EVERY,
    {
      maxTokens: 32_000,
      reasoningReplay: 'thinking',
      eagerToolInput: true,
      efforts: efforts('0 1024 4096 10000 20000 30000', (tokens) =>
        tokens === '0' ? {} : { thinking: { type: 'enabled', budget_tokens: Number(tokens) } },
      ),
    },
  ],
  [
    /^claude-[a-z]+-(4-[6-9]\b|[5-9])/,
    {
      maxTokens: 64_000,
      efforts: efforts('none low low medium high max', (effort) =>
        effort === 'none'
          ? { thinking: { type: 'disabled' } }
          : { ...adaptive(), output_config: { effort } },
      ),
    },
  ],
  [/^claude-[a-z]+-(4-[7-9]\b|[5-9])/, { sampling: false }],
  [
    /^claude-([a-z]+-(5-[1-9]\b|[6-9])|fable|mythos)/,
    {
      headers: { 'anthropic-beta': 'thinking-binding-controls-2026-08-01' },
      body: DROP_STALE_THINKING,
      efforts: efforts('low low low medium high max', (effort) => ({ output_config: { effort } })),
    },
  ],
]

/** Bedrock and Vertex refuse a `cache_control` that is not on a block. */
export const CLAUDE_IN_A_CLOUD: ModelRule[] = [...CLAUDE, [EVERY, { cacheMarks: true }]]
