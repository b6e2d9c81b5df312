import { ApiError } from '@drover/client'
import { bytes } from '../text/format.ts'

/** An error as a sentence for a person. */
export function explain(error: Error): string {
  if (error instanceof ApiError && error.status === 0) return 'Drover cannot be reached.'
  return error.message
    .replace(/\b(\d{4,}) bytes\b/g, (_, size) => bytes(Number(size)))
    .replace(/^this needs a key with the scope (".*")/, 'you do not have the permission $1')
    .replace(
      /^there is no session (".*")$/,
      'the session $1 does not exist. It may have been deleted',
    )
    .replace(/^[a-z]+\b(?![.:_])/, (word) => word.charAt(0).toUpperCase() + word.slice(1))
    .replace(/[^.?!]$/, '$&.')
}
