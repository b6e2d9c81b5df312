import { hash } from 'node:crypto'
import { AnthropicBedrock } from '@anthropic-ai/bedrock-sdk'
import { defaultProvider } from '@aws-sdk/credential-provider-node'
import { proxyAgentOf } from '@drover/kernel/network/clients'
import type { Provider } from '../settings.ts'
import { BedrockFrames } from './bedrock-frames.ts'
import type { CloudClient } from './cloud.ts'
import { DRY_RUN, dryRun } from './dry-run.ts'

/** Claude on Amazon Bedrock. Without a key, requests are signed with the default AWS credentials. */
export async function open(
  { baseUrl, region, identity }: Provider,
  key: string | undefined,
): Promise<CloudClient> {
  const signs = identity && !key
  // Requests to STS use the environment's proxy, and time out.
  const requestHandler = { httpsAgent: await proxyAgentOf(process.env), socketTimeout: 20_000 }
  const credentials = defaultProvider({ clientConfig: { region, requestHandler } })
  const client = new AnthropicBedrock({
    ...DRY_RUN,
    awsRegion: region,
    baseURL: baseUrl ?? `https://bedrock-runtime.${region}.amazonaws.com`,
    apiKey: null,
    skipAuth: !signs,
    providerChainResolver: async () => credentials,
  })
  return {
    // Given the body's hash, the signer does not look at the dry run's body.
    address: ({ model, headers, body }) =>
      dryRun(
        client,
        model,
        key,
        signs ? { ...headers, 'x-amz-content-sha256': hash('sha256', body) } : headers,
      ),
    frames: () => new BedrockFrames(),
  }
}
