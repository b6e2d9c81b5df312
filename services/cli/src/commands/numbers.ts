/** Parsers for the options that take a number. */
import { InvalidArgumentError } from 'commander'

export function dollars(text: string): number {
  if (/^\$?\d*\.?\d+$/.test(text)) return Number(text.replace('$', ''))
  throw new InvalidArgumentError('It must be an amount, such as 2.50.')
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text)
  throw new InvalidArgumentError('It must be a whole number.')
}

export function countUpTo(max: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text)
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`)
  }
}

export function percentage(text: string): number {
  const percent = Number(text.replace(/%$/, ''))
  if (text.trim() && percent >= 0 && percent <= 100) return percent
  throw new InvalidArgumentError('It must be a number from 0 to 100.')
}
