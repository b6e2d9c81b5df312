import type { JetStreamManager } from '@nats-io/jetstream'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** This service's NATS connection. Available in every service. */
    nats: Nats
  }
}

/**
 * Direct access to JetStream, with the service's own NATS permissions. To call another service,
 * use `ctx.rpc` instead.
 */
export interface Nats {
  /** The largest message that the server accepts, in bytes. */
  readonly maxPayload: number
  /** The nats.js manager of streams and consumers. Its `jetstream()` returns a client. */
  jetStream(): Promise<JetStreamManager>
  /** How many messages are waiting on each of the deployment's work queues. */
  queueDepths(): Promise<{ name: string; waiting: number }[]>
  /** Handles the messages of an existing durable consumer, which replicas may share. */
  consume(options: ConsumeOptions): {
    /** Stops fetching messages. Resolves once every running handler has returned. */
    stop(): Promise<void>
  }
}

/** Options of `ctx.nats.consume`. */
export interface ConsumeOptions {
  stream: string
  /** The name of the durable consumer. */
  consumer: string
  /** How many messages are handled at once. */
  slots: number
  /** The message is acknowledged when this returns or throws, unless it has called `nak`. */
  handle(message: Delivery): Promise<void>
}

/** A JetStream message that is being handled. */
export interface Delivery {
  readonly subject: string
  readonly bytes: Uint8Array
  /** Whether the message has been acknowledged or returned with `nak`. */
  readonly settled: boolean
  /** Returns a header's value. The name's case is ignored. */
  header(name: string): string | undefined
  /** Returns the message to its stream, to be delivered again after `delayMs` (default 0). */
  nak(delayMs?: number): void
}
