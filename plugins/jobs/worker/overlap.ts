/** How much of the earlier output a policy sees again. */
const OVERLAP_CHARS = 4096

const linesOf = (text: string): string[] => text.split(/(?<=\n)/)

function lastLinesOf(text: string): string {
  if (text.length <= OVERLAP_CHARS) return text
  return linesOf(text.slice(-OVERLAP_CHARS)).slice(1).join('')
}

/** Takes each line of `earlier` out of `text`, once. */
function without(earlier: string, text: string): string {
  const left = Map.groupBy(linesOf(earlier), (line) => line)
  return linesOf(text)
    .filter((line) => left.get(line)?.pop() === undefined)
    .join('')
}

/**
 * Has a policy review the pieces of one output, each together with the end of those before. It can
 * then recognise a secret that began in an earlier piece.
 */
export class OverlappingReview {
  readonly #review: (text: string) => Promise<string>
  #earlier = ''

  constructor(review: (text: string) => Promise<string>) {
    this.#review = review
  }

  /** What the policy makes of this piece, and of earlier lines that it now treats differently. */
  async of(piece: string): Promise<string> {
    const earlier = this.#earlier
    this.#earlier = lastLinesOf(earlier + piece)
    const reviewed = await this.#review(earlier + piece)
    if (reviewed.includes(earlier)) return reviewed.replace(earlier, '')
    return without(await this.#review(earlier), reviewed) || '[A policy withheld the new output.]'
  }
}
