import type { Environment } from '@drover/plugin'
import { z } from 'zod'
import type { Preset, Provider } from '../settings.ts'

/** The keys of a provider's row that concern its cloud. */
export const CloudOptions = z
  .object({
    region: z.string().trim().min(1).describe('The region of Bedrock or Vertex'),
    project: z.string().trim().min(1).describe('The Google Cloud project of Vertex'),
    identity: z
      .boolean()
      .describe("Whether a request without a key uses the process's cloud identity"),
  })
  .partial()

const AZURE_HOST = /\.(azure\.(com|us|cn)|microsoft\.com)$/

/** Completes a row's options from the environment. `elsewhere`: it has its own name and address. */
export function cloudOptions(
  { cloud, baseUrl = '', regionVariables = [] }: Preset,
  env: Environment,
  { region, project, identity }: z.infer<typeof CloudOptions> = {},
  elsewhere = false,
): Pick<Provider, 'region' | 'project' | 'identity'> {
  const read = (...names: string[]): string | undefined =>
    names.map((name) => env[name]?.trim()).find(Boolean)
  // A server that only shares Azure's rules must not get a token, which opens every Azure resource
  // that the identity may use.
  const isStranger = cloud === 'azure' && elsewhere && !AZURE_HOST.test(new URL(baseUrl).hostname)
  return {
    region: (region ?? read(...regionVariables))?.toLowerCase(),
    project: project ?? read('ANTHROPIC_VERTEX_PROJECT_ID'),
    identity: identity ?? !isStranger,
  }
}
