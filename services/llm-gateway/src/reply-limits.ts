import { LIMITS } from '@drover/contracts/limits'

/** A reply must fit in one event, at up to three bytes for each character. */
const MAX_CHARACTERS = LIMITS.eventBytes / 3

/** Measures a reply as it arrives, and throws as soon as it is too large to store. */
export class ReplyLimits {
  characters = 0
  #calls = 0

  addCall(): void {
    if (++this.#calls > LIMITS.replyCalls)
      throw new Error(`the reply has more than ${LIMITS.replyCalls} tool calls`)
  }

  addText(text: string | undefined): void {
    this.characters += text?.length ?? 0
    if (this.characters > MAX_CHARACTERS)
      throw new Error(`the reply is longer than ${MAX_CHARACTERS} characters`)
  }
}
