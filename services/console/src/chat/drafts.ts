/**
 * Messages that have not been sent. Text is in local storage, which is written at once and so
 * survives any reload. Files are too large for that, and are in IndexedDB.
 */
import type { Me } from '@drover/contracts/fleet'
import * as idb from 'idb-keyval'
import { draftKey, removeStoredDrafts, storeDraft } from '../ui/draft-storage.ts'
import { Store } from '../ui/store.ts'
import type { Attachment } from './attachments.ts'

const database = idb.createStore('drover-drafts', 'files')
const drafts = new Map<string, Draft>()

/** What one person is writing in one session. If storage is full, it lasts as long as the tab. */
export class Draft {
  readonly text: Store<string>
  readonly files = new Store<readonly Attachment[]>([])
  /** Changes with the content. As an idempotency key, it makes a repeated send harmless. */
  revision = Math.random()
  readonly #key: string
  readonly #loaded: Promise<void>

  constructor(key: string) {
    this.#key = key
    this.text = new Store(localStorage.getItem(key) ?? '')
    this.#loaded = idb
      .get<Attachment[]>(key, database)
      .then((files = []) => this.files.set(files), console.warn)
  }

  write(text: string): void {
    this.revision = Math.random()
    this.text.set(text)
    storeDraft(this.#key, text)
  }

  async changeFiles(change: (files: readonly Attachment[]) => Attachment[]): Promise<void> {
    await this.#loaded
    const files = change(this.files.get())
    this.revision = Math.random()
    const saved =
      files.length > 0 ? idb.set(this.#key, files, database) : idb.del(this.#key, database)
    this.files.set(files)
    await saved.catch(console.warn)
  }

  /** Removes what has been sent, and keeps whatever was added meanwhile. */
  async remove(text: string, files: readonly Attachment[]): Promise<void> {
    const now = this.text.get()
    if (now.startsWith(text)) this.write(now.slice(text.length).trimStart())
    await this.changeFiles((all) => all.filter((file) => !files.includes(file)))
  }

  /** Moves all of it to an empty draft. */
  async moveTo(other: Draft): Promise<void> {
    const [text, files] = [this.text.get(), this.files.get()]
    other.write(text)
    await Promise.all([other.changeFiles(() => [...files]), this.remove(text, files)])
  }
}

/** The draft of a session or, without one, of a new session. */
export function draftOf(me: Me, session = ''): Draft {
  const key = draftKey(me, session)
  const draft = drafts.get(key) ?? new Draft(key)
  drafts.set(key, draft)
  return draft
}

/** Erases every draft in this browser. */
export function forgetDrafts(): Promise<void> {
  drafts.clear()
  removeStoredDrafts()
  return idb.clear(database)
}
