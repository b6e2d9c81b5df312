import type { Agent } from 'node:http'
import {
  DeleteObjectCommand,
  GetObjectCommand,
  NoSuchKey,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
} from '@aws-sdk/client-s3'
import type { Context } from '@drover/plugin'
import type { ObjectStore } from './object-store.ts'

/** Keeps objects under a prefix of an S3 bucket. */
export class S3Store implements ObjectStore {
  readonly #client: S3Client
  readonly #bucket: string
  readonly #prefix: string

  constructor(bucket: string, prefix: string, env: Context['host']['env'], agent?: Agent) {
    const endpoint = env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || undefined
    const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env
    this.#bucket = bucket
    this.#prefix = prefix
    this.#client = new S3Client({
      endpoint,
      forcePathStyle: endpoint !== undefined,
      region: env.AWS_REGION || env.AWS_DEFAULT_REGION || (endpoint && 'us-east-1'),
      // Without keys, the client looks for a profile or a role.
      credentials:
        accessKeyId && secretAccessKey
          ? { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN }
          : undefined,
      requestHandler: agent && { httpAgent: agent, httpsAgent: agent },
      // A proxy may garble the reply that follows "100 Continue", as Tinyproxy does.
      expectContinueHeader: agent ? false : undefined,
      maxAttempts: 1,
      // Not every S3 server knows the newer checksums. The signature covers an upload's bytes, and
      // trees verify what they read.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
    })
  }

  async put(key: string, data: Uint8Array, abortSignal: AbortSignal): Promise<void> {
    await this.#client.send(new PutObjectCommand({ ...this.#at(key), Body: data }), { abortSignal })
  }

  async get(key: string, abortSignal: AbortSignal): Promise<Uint8Array | undefined> {
    try {
      const { Body } = await this.#client.send(new GetObjectCommand(this.#at(key)), { abortSignal })
      return await Body?.transformToByteArray()
    } catch (error) {
      if (error instanceof NoSuchKey) return undefined
      throw error
    }
  }

  async delete(key: string, abortSignal: AbortSignal): Promise<void> {
    await this.#client.send(new DeleteObjectCommand(this.#at(key)), { abortSignal })
  }

  async list(prefix: string, abortSignal: AbortSignal): Promise<string[]> {
    const query = { Bucket: this.#bucket, Prefix: this.#prefix + prefix }
    const keys: string[] = []
    for await (const page of paginateListObjectsV2({ client: this.#client }, query, {
      abortSignal,
    }))
      for (const { Key } of page.Contents ?? []) if (Key) keys.push(Key.slice(this.#prefix.length))
    return keys
  }

  close(): void {
    this.#client.destroy()
  }

  #at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: this.#prefix + key }
  }
}
