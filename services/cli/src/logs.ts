import { createRequire } from 'node:module'
import { type DestinationStream, destination, type Logger, pino } from 'pino'

/**
 * Writes readable lines to stderr. Most runs log nothing, so the formatter is loaded on first use.
 */
function readable(): DestinationStream {
  let format: ((line: string) => string) | undefined
  // A closed terminal must not interrupt the drain.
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

/**
 * Opens a log: JSON lines on stdout, or readable lines on stderr. It also logs this process's
 * unhandled rejections and uncaught exceptions.
 */
export function openLog(style: 'json' | 'readable', level: string): Logger {
  const log = pino({ level }, style === 'json' ? destination({ sync: true }) : readable())
  process.on('unhandledRejection', (err) =>
    log.error({ err }, 'a promise was rejected, and no plugin handled that'),
  )
  // After an uncaught exception, no plugin's state can be trusted, so exit. Another replica or the
  // next start finishes the work.
  process.on('uncaughtException', (err) => {
    log.fatal({ err }, 'an exception was not caught')
    process.exit(1)
  })
  return log
}
