import { createRequire } from 'node:module'
import { type DestinationStream, destination, type Logger, pino } from 'pino'

/** Most runs log nothing, so the formatter is loaded for the first line. */
function readable(): DestinationStream {
  let format: ((line: string) => string) | undefined
  // A terminal that has gone must not cut the drain short.
  process.stderr.on('error', () => {})
  return {
    write(line) {
      if (!format) {
        const { prettyFactory }: typeof import('pino-pretty') = createRequire(import.meta.url)(
          'pino-pretty',
        )
        format = prettyFactory({
          colorize: process.stderr.isTTY && process.stderr.hasColors(),
          translateTime: 'SYS:HH:MM:ss',
          messageFormat: '{if service}{service}: {end}{msg}',
          ignore: 'pid,hostname,service',
          singleLine: true,
        })
      }
      process.stderr.write(format(line))
    },
  }
}

/** JSON lines on stdout, or readable lines on stderr. From here on, what no plugin handles is logged too. */
export function openLog(style: 'json' | 'readable', level: string): Logger {
  const log = pino({ level }, style === 'json' ? destination({ sync: true }) : readable())
  process.on('unhandledRejection', (err) =>
    log.error({ err }, 'a promise was rejected, and no plugin handled that'),
  )
  // After this, no plugin's state can be trusted. Other replicas, or the next start, finish the work.
  process.on('uncaughtException', (err) => {
    log.fatal({ err }, 'an exception was not caught')
    process.exit(1)
  })
  return log
}
