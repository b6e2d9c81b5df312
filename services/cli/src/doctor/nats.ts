import { type ConnectionOptions, jetStreamApi, natsOptions } from '@drover/bus/connection'
import { messageOf } from '@drover/contracts/errors'
import { subjects } from '@drover/contracts/subjects'
import { CURES, cureFor, roomFor, type StreamsConfig } from '@drover/session-store/work/streams'
import { jetstreamManager } from '@nats-io/jetstream'
import { connect } from '@nats-io/transport-node'
import { type Check, fail, ok, TIMEOUT_MS, warn } from './finding.ts'
import { tooOld } from './versions.ts'

/** `streams` is given only for session-store, whose user alone may ask JetStream about the account. */
export function nats(options: ConnectionOptions, service: string, streams?: StreamsConfig): Check {
  return {
    name: 'NATS',
    fix: 'Check the host, the port and the credentials in DROVER_NATS_URL, and that the server runs.',
    async run() {
      const apiPrefix = jetStreamApi(options)
      const nc = await connect({
        ...natsOptions(options),
        inboxPrefix: subjects.inbox(`doctor.${service}.0`),
        timeout: TIMEOUT_MS,
        reconnect: false,
      })
      const { version = '', jetstream } = nc.info ?? {}
      const found = `${version}, with JetStream${options.domain ? ` in the domain ${options.domain}` : ''}`
      try {
        const old = tooOld('nats-server', version)
        if (old) return old
        if (!streams)
          return jetstream || options.domain
            ? ok(found)
            : warn(`${version}, without JetStream of its own`, `${CURES.noJetStream}.`)
        const manager = await jetstreamManager(nc, { apiPrefix, checkAPI: false })
        const { needed, free } = await roomFor(manager, streams)
        return needed > free
          ? fail(
              `the streams need ${needed} MB, and the account has ${free} MB free`,
              `${CURES.noRoom}.`,
            )
          : ok(found)
      } catch (error) {
        const cure =
          cureFor(error) ?? "Check this user's permissions, and that JetStream has a leader"
        return fail(`${version}, but ${apiPrefix} fails: ${messageOf(error)}`, `${cure}.`)
      } finally {
        await nc.close()
      }
    },
  }
}
