import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { compileFilter } from './syscall-filter.ts'

/** Runs a filter as the kernel does, so that those of other processors are tested too. Gives the errno, or 0. */
function errnoOf(filter: Buffer, audit: number, number: number, argument = 0): number {
  let value = 0
  for (let at = 0; ; at += 8) {
    const [code, operand] = [filter.readUInt16LE(at), filter.readUInt32LE(at + 4)]
    const holds = { 21: value === operand, 37: value > operand, 69: (value & operand) !== 0 }[code]
    if (code === 6) return operand === 0x7fff0000 ? 0 : operand - 0x50000
    if (holds === undefined) value = { 0: number, 4: audit, 16: argument }[operand]!
    else at += 8 * filter.readUInt8(at + (holds ? 2 : 3))
  }
}

const [EPERM, ENOSYS, EAFNOSUPPORT] = [1, 38, 97]
const [NEW_USER, THREAD] = [0x10000000, 0x3d0f00]

describe.each([
  { arch: 'x64', audit: 0xc000003e, clone: 56, socket: 41, ptrace: 101, keyctl: 250 },
  { arch: 'x64', audit: 0x40000003, clone: 120, socket: 359, ptrace: 26, keyctl: 288 },
  { arch: 'arm64', audit: 0xc00000b7, clone: 220, socket: 198, ptrace: 117, keyctl: 219 },
])('on $arch, with clone as call $clone', ({ arch, audit, clone, socket, ptrace, keyctl }) => {
  const filter = compileFilter(arch)!
  const errno = (number: number, argument = 0) => errnoOf(filter, audit, number, argument)

  test('threads, debuggers and ordinary sockets work', () => {
    const sockets = [1, 2, 10, 16].map((family) => errno(socket, family))
    expect(new Set([errno(clone, THREAD), errno(ptrace), ...sockets])).toEqual(new Set([0]))
  })

  test('keyrings, io_uring and vsock do not, and clone3 seems to be missing', () => {
    expect([errno(keyctl), errno(425), errno(socket, 40), errno(435)]).toEqual([
      EPERM,
      EPERM,
      EAFNOSUPPORT,
      ENOSYS,
    ])
  })

  test('no other flag, newer call or other convention gets round it', () => {
    const word = fc.integer({ min: 0, max: 2 ** 32 - 1 })
    fc.assert(
      fc.property(word, (bits) => {
        expect(errno(clone, (bits | NEW_USER) >>> 0)).toBe(EPERM)
        expect(errno((bits | 0x40000000) >>> 0)).toBe(ENOSYS)
        expect(errnoOf(filter, 0x40000028, bits % 400)).toBe(ENOSYS)
      }),
      { seed: 1 },
    )
  })
})
