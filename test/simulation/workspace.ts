import { callHeldWith } from '@drover/session-store/log/pending'
import type { Session } from './store.ts'

/** The workspace's one file. Each change appends a line that no other has. */
export type Tree = readonly string[]

export interface Files {
  draft: string
  base: Tree
  tree: Tree
}

/** The store's tables for one workspace, in memory. */
export class Workspace {
  tree: Tree = []
  /** The worker that opened it last. */
  worker: string | undefined
  /** The calls that want to write, with the writer first. A call's draft is named by its token. */
  line: { session: Session; token: string }[] = []
  /** The uploads that have committed. An upload's draft is named by its line. */
  readonly uploads = new Set<string>()

  open(session: Session, token: string): Tree | 'busy' {
    if (!this.line.some((place) => place.token === token)) this.line.push({ session, token })
    while (!this.isLive(this.line[0])) this.line.shift()
    return this.isWriter(token) ? this.tree : 'busy'
  }

  isLive({ session, token }: Workspace['line'][number]) {
    return callHeldWith(session.ledger, token) !== undefined
  }

  isWriter(token: string) {
    return this.line[0]?.token === token
  }

  refusalOf({ draft, base }: Files): 'revoked' | 'moved' | undefined {
    if (!draft.startsWith('upload') && !this.isWriter(draft)) return 'revoked'
    return base === this.tree ? undefined : 'moved'
  }

  commit({ draft, tree }: Files) {
    this.tree = tree
    if (draft.startsWith('upload')) this.uploads.add(draft)
    else this.line = this.line.filter(({ token }) => token !== draft)
  }

  /** The ledger has refused the report that these files came with. */
  discard(_files: Files) {}
}

export const FILE_TOOLS = ['change', 'fetch']

/**
 * How a workspace differs from what its sessions' logs say. Each successful call of a file tool has
 * added its line once, on top of the line of every call before it, and no other call has added any.
 */
export function checkFiles({ tree, uploads }: Workspace, sessions: Session[]): string[] {
  const results = sessions.flatMap(({ log }) =>
    log.flatMap((event) =>
      event.type === 'tool/result' && event.data.facts ? [event.data.facts as any] : [],
    ),
  )
  const logged = results.toSorted((a, b) => a.saw - b.saw)
  const expected = [...logged.map(({ line }) => line), ...uploads]
  const actual = [
    ...tree.filter((line) => !uploads.has(line)),
    ...tree.filter((line) => uploads.has(line)),
  ]
  if (`${actual}` !== `${expected}`) return [`the files have ${actual}, and the logs ${expected}`]
  return logged.flatMap(({ line, saw }, index) =>
    saw === index ? [] : `${line} saw ${saw} changes of ${index}`,
  )
}
