/** A response is a stretch of a session's log. Its id says where that starts, so nothing is stored. */
import { ChatPosition } from '@drover/contracts/chats'
import { DroverError } from '@drover/contracts/errors'

const ID = /^(?:resp|msg|rs)_([\w-]+)\.([\w-]*)\.(\d+)\.(\d+)(r?)(?:\.\d+)?$/

export function responseId({ session, run = '', after, live, resumed }: ChatPosition): string {
  return `resp_${session}.${run}.${after}.${live}${resumed ? 'r' : ''}`
}

/** The id of a response's message or reasoning. */
export function itemId(response: string, prefix: 'msg' | 'rs', index: number): string {
  return `${response.replace('resp', prefix)}.${index}`
}

/** Where the response with this id starts, or the one that has this item. */
export function positionOf(id: string): ChatPosition {
  const [, session, run, after, live, resumed] = ID.exec(id) ?? []
  const { data } = ChatPosition.safeParse({
    session,
    run: run || undefined,
    after: Number(after),
    live: Number(live),
    resumed: resumed === 'r',
  })
  if (!data) throw new DroverError('NOT_FOUND', `there is no response "${id.slice(0, 200)}"`)
  return data
}
