import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto'
import { CREDENTIALS_KEY } from '@drover/contracts/credentials'
import { DroverError } from '@drover/plugin'

const CIPHER = 'aes-256-gcm'
const NONCE_BYTES = 12
const TAG_BYTES = 16
const MIN_KEY_LENGTH = 32

interface Key {
  id: string
  bytes: Buffer
}

/** Encrypted text, with the id of its key. */
export interface Encrypted {
  key_id: string
  ciphertext: string
}

function keyOf(text: string): Key {
  if (text.length < MIN_KEY_LENGTH)
    throw new DroverError(
      'INVALID_CONFIG',
      `each key in ${CREDENTIALS_KEY} needs ${MIN_KEY_LENGTH} characters or more: openssl rand -hex 32`,
    )
  const derived = Buffer.from(hkdfSync('sha256', text, '', 'drover credentials', 40))
  return { bytes: derived.subarray(0, 32), id: derived.toString('hex', 32) }
}

/**
 * The first key encrypts, and any of them decrypts. A text decrypts only with the `label` that it
 * was encrypted with, so a ciphertext that is copied to another row is useless there.
 */
export class Keyring {
  readonly #keys: [Key, ...Key[]]

  /** Commas or white space separate the keys. */
  constructor(setting: string | undefined) {
    const [first, ...older] = (setting?.match(/[^\s,]+/g) ?? []).map(keyOf)
    if (!first)
      throw new DroverError(
        'INVALID_CONFIG',
        `credentials cannot be stored or used until the operator sets ${CREDENTIALS_KEY} for session-store`,
      )
    this.#keys = [first, ...older]
  }

  get currentId(): string {
    return this.#keys[0].id
  }

  encrypt(text: string, label: string): Encrypted {
    const [{ id, bytes }] = this.#keys
    const nonce = randomBytes(NONCE_BYTES)
    const cipher = createCipheriv(CIPHER, bytes, nonce).setAAD(Buffer.from(label))
    const parts = [nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]
    return { key_id: id, ciphertext: Buffer.concat(parts).toString('base64') }
  }

  /** Returns undefined if its key is not on the ring, or if it has been altered. */
  decrypt({ key_id, ciphertext }: Encrypted, label: string): string | undefined {
    const key = this.#keys.find(({ id }) => id === key_id)
    if (!key) return undefined
    const bytes = Buffer.from(ciphertext, 'base64')
    try {
      const nonce = bytes.subarray(0, NONCE_BYTES)
      const decipher = createDecipheriv(CIPHER, key.bytes, nonce, { authTagLength: TAG_BYTES })
      decipher.setAAD(Buffer.from(label)).setAuthTag(bytes.subarray(-TAG_BYTES))
      const text = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES))
      return Buffer.concat([text, decipher.final()]).toString()
    } catch {
      return undefined
    }
  }
}
