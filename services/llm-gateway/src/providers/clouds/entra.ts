import { DefaultAzureCredential, getBearerTokenProvider } from '@azure/identity'
import type { Provider } from '../settings.ts'
import type { CloudClient } from './cloud.ts'

/** Azure OpenAI with Microsoft Entra tokens, for the identity that Azure's default chain finds. */
export async function open({ baseUrl = '' }: Provider): Promise<CloudClient> {
  // The clouds of the US government and of China have their own audiences.
  const domain = /\.azure\.(us|cn)$/.exec(new URL(baseUrl).hostname)?.[1] ?? 'com'
  const token = getBearerTokenProvider(
    new DefaultAzureCredential(),
    `https://cognitiveservices.azure.${domain}/.default`,
  )
  return {
    async address({ plain }) {
      const { url, headers } = plain()
      return { url, headers: { ...headers, authorization: `Bearer ${await token()}` } }
    },
  }
}
