/** `ctx.parallel` wraps its listeners' errors, which would hide a code such as UNAVAILABLE. */
export function throwFirst({ errors }: AggregateError): never {
  throw errors[0]
}
