import { AnthropicVertex } from '@anthropic-ai/vertex-sdk'
import { GoogleAuth, PassThroughClient } from 'google-auth-library'
import type { Provider } from '../settings.ts'
import type { CloudClient } from './cloud.ts'
import { DRY_RUN, dryRun } from './dry-run.ts'

/** Claude on Vertex AI. Without a key, it uses Google's Application Default Credentials. */
export async function open(
  { baseUrl, region, project, identity }: Provider,
  key: string | undefined,
): Promise<CloudClient> {
  const auth = new GoogleAuth({ scopes: 'https://www.googleapis.com/auth/cloud-platform' })
  const client = new AnthropicVertex({
    ...DRY_RUN,
    region,
    baseURL: baseUrl ?? null,
    authClient: identity && !key ? await auth.getClient() : new PassThroughClient(),
    projectId: project ?? (await auth.getProjectId()),
  })
  return { address: ({ model, headers }) => dryRun(client, model, key, headers) }
}
