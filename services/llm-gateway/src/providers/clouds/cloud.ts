import type { Frames } from '../event-stream.ts'
import type { Provider } from '../settings.ts'

export interface Address {
  url: string
  headers: Record<string, string>
}

export interface CloudRequest {
  model: string
  body: Uint8Array
  /** The headers that the model's settings add. */
  headers: Record<string, string>
  /** The request's address as its protocol has it, without the cloud. */
  plain(): Address
}

/** A client of one cloud. It caches the process's credentials, and renews them in time. */
export interface CloudClient {
  /** Where to send one request, with the headers that prove the sender's identity. */
  address(request: CloudRequest): Promise<Address>
  /** Creates a reader of replies that come in the cloud's own framing. */
  frames?(): Frames
}

interface Cloud {
  /** Imports the cloud's SDK, which takes a noticeable time. */
  load(): Promise<{ open(provider: Provider, key: string | undefined): Promise<CloudClient> }>
  /** What to check if the cloud refuses the process's identity. */
  advice: string
}

export const CLOUDS = {
  aws: {
    load: () => import('./bedrock.ts'),
    advice:
      "llm-gateway's AWS credentials, and their right to bedrock:InvokeModelWithResponseStream",
  },
  google: {
    load: () => import('./vertex.ts'),
    advice: "llm-gateway's Google credentials, and their role Vertex AI User",
  },
  azure: {
    load: () => import('./entra.ts'),
    advice:
      "AZURE_OPENAI_API_KEY, or llm-gateway's Entra identity and its role Cognitive Services OpenAI User",
  },
} satisfies Record<string, Cloud>
