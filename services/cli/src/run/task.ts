import { text } from 'node:stream/consumers'
import { DroverError } from '@drover/contracts/errors'
import { LIMITS } from '@drover/contracts/limits'

/** Passes the input on, and throws TOO_LARGE once no request could hold it. */
export async function* limited(input: AsyncIterable<Buffer>, what: string): AsyncGenerator<Buffer> {
  let bytes = 0
  for await (const chunk of input) {
    bytes += chunk.length
    if (bytes > LIMITS.bodyBytes)
      throw new DroverError('TOO_LARGE', `the ${what} is larger than ${LIMITS.bodyBytes} bytes`)
    yield chunk
  }
}

/**
 * Builds the task from the arguments. It reads stdin only if one is `-` or there are none, so that
 * a caller's open pipe cannot hang the command.
 */
export async function readTask(words: readonly string[]): Promise<string> {
  const piped = words.includes('-') || (words.length === 0 && !process.stdin.isTTY)
  const parts = [
    words.filter((word) => word !== '-').join(' '),
    piped ? await text(limited(process.stdin, 'task')) : '',
  ]
  const task = parts.filter((part) => part.trim()).join('\n\n')
  if (!task)
    throw new DroverError('INVALID_REQUEST', 'give a task, as in: drover run "make the tests pass"')
  return task
}
