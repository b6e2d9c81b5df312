import type { ModelRequest } from '@drover/contracts/llm'
import type { Transcript } from './transcript.ts'

/** The notes are logged with every reply, so there must be few. */
const MAX_NOTES = 12

/** Says how the request that the provider gets differs from the one in the log. */
export function omissionsOf(
  { params }: ModelRequest,
  { settings, tools, imageNotes }: Transcript,
): string[] {
  const notes: string[] = []
  if (!settings.sampling && (params.temperature ?? params.topP) !== undefined)
    notes.push('The temperature and top P are left out: this model does not take them.')
  if (params.stop?.length && settings.protocol === 'responses')
    notes.push('Stop sequences are left out: the Responses API does not take them.')
  if (params.reasoningEffort && !settings.efforts?.[params.reasoningEffort])
    notes.push(
      `The reasoning effort is left out: this model has no level "${params.reasoningEffort}".`,
    )
  if (settings.reasoningFrom) notes.push('Earlier reasoning is left out: the provider refused it.')
  if (tools.dropped.length > 0)
    notes.push(`Tools whose input is not an object are left out: ${tools.dropped.join(', ')}.`)
  for (const [note, times] of imageNotes)
    notes.push(`${note.slice(1, -1)}${times > 1 ? ` (${times} images)` : ''}`)
  return notes.slice(0, MAX_NOTES)
}
