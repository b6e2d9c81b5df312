import type { Preset, Settings } from '../settings.ts'

/**
 * Adapts a model's settings to a cloud. Bedrock and Vertex take the model in the URL, and in the
 * body their own name for version 2023-06-01 of the Messages API. Bedrock takes the betas there too.
 */
export function forCloud(cloud: Preset['cloud'], settings: Settings): Settings {
  if (cloud === 'google')
    return {
      ...settings,
      body: { anthropic_version: 'vertex-2023-10-16', ...settings.body, model: null },
    }
  if (cloud !== 'aws') return settings
  const { 'anthropic-beta': betas, ...headers } = settings.headers ?? {}
  return {
    ...settings,
    headers,
    body: {
      anthropic_version: 'bedrock-2023-05-31',
      anthropic_beta: betas?.split(',').map((beta) => beta.trim()),
      ...settings.body,
      model: null,
      stream: null,
    },
  }
}
