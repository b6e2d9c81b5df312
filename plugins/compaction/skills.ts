/** The model must follow a skill to the letter, so no trim or summary may replace one. */
import type { Pinned } from '@drover/contracts/compaction'
import { textOf } from '@drover/contracts/content'
import { SKILL_TOOL } from '@drover/contracts/skills'
import { abridge, MIN_BYTES } from '@drover/session/abridge'
import type { Conversation } from '@drover/session/conversation'
import { bytesOf, fairShare } from '@drover/session/size'

/** A skill's text in the history. Its `seq` is 0 if an earlier compaction pinned it. */
export type LoadedSkill = Pinned & { seq: number }

/** The latest load of each skill, oldest first. The first line of a result names its skill. */
export function loadedSkills({ entries, digest }: Conversation): LoadedSkill[] {
  const loads = [
    ...(digest?.pinned ?? []).map((pinned) => ({ ...pinned, seq: 0 })),
    ...entries.flatMap(({ seq, id, message }) =>
      id && message.role === 'tool' && message.name === SKILL_TOOL && !message.isError
        ? { id, seq, text: textOf(message.content) }
        : [],
    ),
  ]
  const nameOf = ({ text }: Pinned) => text.split('\n', 1)[0]
  const latest = new Map(loads.map((load) => [nameOf(load), load]))
  return loads.filter((load) => latest.get(nameOf(load)) === load)
}

/**
 * The skills before `keepFrom`, in at most `bytes` together. The largest are cut first. If there is
 * no room even for a little of each, the oldest are left out.
 */
export function pin(
  skills: readonly LoadedSkill[],
  keepFrom: number,
  bytes: number,
): Pinned[] | undefined {
  const kept = skills
    .filter(({ seq }) => seq < keepFrom)
    .slice(-Math.max(1, Math.floor(bytes / MIN_BYTES)))
  const sizes = kept.map(({ text }) => bytesOf(text))
  const share = fairShare(sizes, bytes) ?? bytes
  return kept.length > 0
    ? kept.map(({ id, text }) => ({ id, text: abridge(text, share, id) }))
    : undefined
}
