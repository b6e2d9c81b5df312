import {
  CLAUDE,
  CLAUDE_IN_A_CLOUD,
  DEFAULT_EFFORTS,
  EVERY,
  efforts,
  GPT,
  REASONING_MODELS,
  ROUTED_CLAUDE,
  TEMPLATES,
} from './model-rules.ts'
import type { ModelRule, Preset } from './settings.ts'

/**
 * The built-in providers and their quirks. If no model is configured, the first that has a key and
 * a `defaultModel` is used.
 */
export const PRESETS = {
  deepseek: {
    credential: 'DEEPSEEK_API_KEY',
    baseUrl: 'https://api.deepseek.com',
    baseUrlVariable: 'DEEPSEEK_BASE_URL',
    seller: 'deepseek',
    defaultModel: 'deepseek-flash',
    rules: [
      [
        EVERY,
        {
          images: false,
          reasoningReplay: 'reasoning_content',
          efforts: efforts('none low low high high max', (effort) =>
            effort === 'none'
              ? { thinking: { type: 'disabled' } }
              : { thinking: { type: 'enabled' }, reasoning_effort: effort },
          ),
        },
      ],
      [/flash/, { images: true }],
      // The catalog has the window of the first models of these names.
      [/^deepseek-(chat|reasoner)$/, { contextWindow: 128_000 }],
    ],
  },
  openai: {
    protocol: 'responses',
    credential: 'OPENAI_API_KEY',
    baseUrl: 'https://api.openai.com/v1',
    baseUrlVariable: 'OPENAI_BASE_URL',
    seller: 'openai',
    defaultModel: 'gpt-5.5',
    rules: [[EVERY, { efforts: DEFAULT_EFFORTS }], ...GPT, ...TEMPLATES, ROUTED_CLAUDE],
  },
  anthropic: {
    protocol: 'messages',
    credential: 'ANTHROPIC_API_KEY',
    baseUrl: 'https://api.anthropic.com',
    baseUrlVariable: 'ANTHROPIC_BASE_URL',
    seller: 'anthropic',
    defaultModel: 'claude-sonnet-5-5',
    rules: CLAUDE.map(([names, settings]): ModelRule => [names, settings, 'messages']),
  },
  azure: {
    credential: 'AZURE_OPENAI_API_KEY',
    baseUrlVariable: 'AZURE_OPENAI_ENDPOINT',
    seller: 'azure',
    cloud: 'azure',
    basePath: '/openai/v1',
    rules: [
      [EVERY, { maxTokensField: 'max_completion_tokens', efforts: DEFAULT_EFFORTS }],
      // Azure also hosts other makers' models, and not all of those have Responses.
      [REASONING_MODELS, { protocol: 'responses' }],
      ...GPT,
    ],
  },
  gemini: {
    credential: 'GEMINI_API_KEY',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    baseUrlVariable: 'GEMINI_BASE_URL',
    seller: 'google',
    defaultModel: 'gemini-flash-latest',
    rules: [
      [
        EVERY,
        {
          thoughtSignatures: true,
          nullContent: true,
          omitKeywords: [
            '$schema',
            'additionalProperties',
            'propertyNames',
            'patternProperties',
            'const',
          ],
          efforts: efforts('low low low medium high high'),
        },
      ],
      [/^gemini-2\.5-flash/, { efforts: efforts('none low low medium high high') }],
    ],
  },
  openrouter: {
    credential: 'OPENROUTER_API_KEY',
    baseUrl: 'https://openrouter.ai/api/v1',
    baseUrlVariable: 'OPENROUTER_BASE_URL',
    seller: 'openrouter',
    defaultModel: 'openrouter/auto',
    rules: [
      [
        EVERY,
        {
          reasoningReplay: 'reasoning_details',
          efforts: efforts('none minimal low medium high xhigh', (effort) => ({
            reasoning: { effort },
          })),
        },
      ],
      [
        /^~?openai\/gpt-[6-9]/,
        {
          efforts: efforts('low low low medium high xhigh', (effort) => ({
            reasoning: { effort },
          })),
        },
      ],
      ROUTED_CLAUDE,
      // The models that Alibaba hosts need cache marks too.
      [/^qwen\/.*-(max|plus|flash)/, { cacheMarks: true }, 'chat-completions'],
      ...TEMPLATES,
    ],
  },
  groq: {
    credential: 'GROQ_API_KEY',
    baseUrl: 'https://api.groq.com/openai/v1',
    baseUrlVariable: 'GROQ_BASE_URL',
    seller: 'groq',
    defaultModel: 'openai/gpt-oss-120b',
    rules: [
      [EVERY, { maxTokensField: 'max_completion_tokens' }],
      [/gpt-oss/, { images: false, efforts: efforts('low low low medium high high') }],
      [
        /qwen/,
        { body: { reasoning_format: 'parsed' }, efforts: { none: { reasoning_effort: 'none' } } },
      ],
    ],
  },
  mistral: {
    credential: 'MISTRAL_API_KEY',
    baseUrl: 'https://api.mistral.ai/v1',
    baseUrlVariable: 'MISTRAL_BASE_URL',
    seller: 'mistral',
    defaultModel: 'mistral-medium-latest',
    rules: [
      [EVERY, { shortCallIds: true, alternateRoles: true, body: { stream_options: null } }],
      [
        /^mistral-((small|medium)-latest|small-26|medium-3-5)/,
        { efforts: efforts('none none high high high high') },
      ],
    ],
  },
  xai: {
    credential: 'XAI_API_KEY',
    baseUrl: 'https://api.x.ai/v1',
    baseUrlVariable: 'XAI_BASE_URL',
    seller: 'x-ai',
    defaultModel: 'grok-4.3',
    rules: [
      [EVERY, { maxTokensField: 'max_completion_tokens' }],
      [/^grok-(4\.[3-9]|[5-9])/, { efforts: efforts('low low low medium high high') }],
    ],
  },
  qwen: {
    credential: 'DASHSCOPE_API_KEY',
    baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
    baseUrlVariable: 'DASHSCOPE_BASE_URL',
    defaultModel: 'qwen-plus',
    rules: [
      [
        EVERY,
        {
          reasoningReplay: 'reasoning_content',
          efforts: efforts('off on on on on on', (state) => ({ enable_thinking: state === 'on' })),
        },
      ],
      [/^qwen(3\.5)?-plus/, { contextWindow: 1_000_000 }],
    ],
  },
  bedrock: {
    protocol: 'messages',
    cloud: 'aws',
    credential: 'AWS_BEARER_TOKEN_BEDROCK',
    keyless: true,
    baseUrlVariable: 'ANTHROPIC_BEDROCK_BASE_URL',
    regionVariables: ['AWS_REGION', 'AWS_DEFAULT_REGION'],
    seller: 'aws',
    rules: CLAUDE_IN_A_CLOUD,
  },
  vertex: {
    protocol: 'messages',
    cloud: 'google',
    keyless: true,
    baseUrlVariable: 'ANTHROPIC_VERTEX_BASE_URL',
    basePath: '/v1',
    regionVariables: ['CLOUD_ML_REGION', 'GOOGLE_CLOUD_LOCATION'],
    seller: 'google',
    rules: CLAUDE_IN_A_CLOUD,
  },
  vllm: {
    credential: 'VLLM_API_KEY',
    keyless: true,
    baseUrl: 'http://127.0.0.1:8000/v1',
    baseUrlVariable: 'VLLM_BASE_URL',
    basePath: '/v1',
    rules: [
      [EVERY, { reasoningReplay: 'reasoning', efforts: efforts('none low low medium high high') }],
      ...TEMPLATES,
    ],
  },
  ollama: {
    credential: 'OLLAMA_API_KEY',
    keyless: true,
    baseUrl: 'http://127.0.0.1:11434/v1',
    baseUrlVariable: 'OLLAMA_BASE_URL',
    basePath: '/v1',
    // Ollama silently truncates a prompt that is too long, so the window must not be overstated.
    windowVariable: 'OLLAMA_CONTEXT_LENGTH',
    rules: [
      [
        EVERY,
        {
          contextWindow: 4096,
          reasoningReplay: 'reasoning',
          efforts: efforts('none low low medium high high'),
        },
      ],
    ],
  },
  llamacpp: {
    credential: 'LLAMA_API_KEY',
    keyless: true,
    baseUrl: 'http://127.0.0.1:8080/v1',
    baseUrlVariable: 'LLAMACPP_BASE_URL',
    basePath: '/v1',
    rules: [
      [
        EVERY,
        {
          reasoningReplay: 'reasoning_content',
          efforts: efforts('none low low medium high high', (effort) => ({
            chat_template_kwargs:
              effort === 'none' ? { enable_thinking: false } : { reasoning_effort: effort },
          })),
        },
      ],
      ...TEMPLATES,
    ],
  },
} satisfies Record<string, Preset>

export type PresetName = keyof typeof PRESETS

export function isPreset(name: string): name is PresetName {
  return Object.hasOwn(PRESETS, name)
}
