/**
 * The seccomp filter of commands. It closes the parts of the kernel that builds do not use, and that
 * escapes from containers most often do. Debuggers keep `ptrace`.
 */
import { randomUUID } from 'node:crypto'
import { openSync, unlinkSync, writeSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** The columns of the tables below. `audit` is how the kernel names the calling convention. */
const X64 = { audit: 0xc000003e, column: 0 }
const ARM64 = { audit: 0xc00000b7, column: 1 }
const X86 = { audit: 0x40000003, column: 2 }
const CONVENTIONS: Partial<Record<string, (typeof X64)[]>> = { x64: [X64, X86], arm64: [ARM64] }

type Numbers = readonly [x64: number | null, arm64: number | null, x86: number | null]

/** Calls that fail with EPERM. Those that need a capability of the machine's fail without a filter. */
const REFUSED = {
  setns: [308, 268, 346],
  mount: [165, 40, 21],
  umount2: [166, 39, 52],
  pivot_root: [155, 41, 217],
  open_tree: [428, 428, 428],
  move_mount: [429, 429, 429],
  fsopen: [430, 430, 430],
  fspick: [433, 433, 433],
  mount_setattr: [442, 442, 442],
  open_by_handle_at: [304, 265, 342],
  quotactl: [179, 60, 131],
  quotactl_fd: [443, 443, 443],
  fanotify_init: [300, 262, 338],
  bpf: [321, 280, 357],
  perf_event_open: [298, 241, 336],
  userfaultfd: [323, 282, 374],
  io_uring_setup: [425, 425, 425],
  add_key: [248, 217, 286],
  request_key: [249, 218, 287],
  keyctl: [250, 219, 288],
  syslog: [103, 116, 103],
  modify_ldt: [154, null, 123],
  // Its arguments are in memory, where a filter cannot check the address family.
  socketcall: [null, null, 102],
} satisfies Record<string, Numbers>

/** Calls whose first argument decides. */
const CHECKED = {
  clone: [56, 220, 120],
  unshare: [272, 97, 310],
  socket: [41, 198, 359],
  socketpair: [53, 199, 360],
} satisfies Record<string, Numbers>

/** Its flags are in memory too. On ENOSYS, C libraries use `clone`. */
const CLONE3 = 435
/** `removexattrat`, of Linux 6.13. Later calls, and all of x32, fail as on an older kernel. */
const LAST_KNOWN = 466
/** Every `CLONE_NEW*` flag that `clone` takes. Each other namespace needs a new user namespace. */
const NEW_NAMESPACES = 0x7e020000
/** Unix, IPv4, IPv6 and netlink. Some others, such as vsock, lead out of a network namespace. */
const FAMILIES = [1, 2, 10, 16]
const [EPERM, ENOSYS, EAFNOSUPPORT] = [1, 38, 97]

/** Classic BPF. A jump skips `ifTrue` or `ifFalse` instructions. */
type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number]

const [EQUALS, EXCEEDS, HAS_BITS] = [0x15, 0x25, 0x45]
/** Offsets in `struct seccomp_data`. The kernel ignores the upper half of the arguments checked here. */
const [NUMBER, CONVENTION, FIRST_ARGUMENT] = [0, 4, 16]
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000]

const load = (offset: number): Instruction => [0x20, 0, 0, offset]
const fail = (errno: number): Instruction => [0x06, 0, 0, 0x00050000 + errno]

function when(test: number, operand: number | null, ...body: Instruction[]): Instruction[] {
  return operand === null ? [] : [[test, 0, body.length, operand], ...body]
}

function rulesOf(column: number): Instruction[] {
  const on = (calls: Numbers[], ...body: Instruction[]): Instruction[] =>
    calls.flatMap((numbers) => when(EQUALS, numbers[column] ?? null, ...body))
  return [
    load(NUMBER),
    ...when(EXCEEDS, LAST_KNOWN, fail(ENOSYS)),
    ...when(EQUALS, CLONE3, fail(ENOSYS)),
    ...on(Object.values(REFUSED), fail(EPERM)),
    ...on(
      [CHECKED.clone, CHECKED.unshare],
      load(FIRST_ARGUMENT),
      ...when(HAS_BITS, NEW_NAMESPACES, fail(EPERM)),
      ALLOW,
    ),
    ...on(
      [CHECKED.socket, CHECKED.socketpair],
      load(FIRST_ARGUMENT),
      ...FAMILIES.flatMap((family) => when(EQUALS, family, ALLOW)),
      fail(EAFNOSUPPORT),
    ),
    ALLOW,
  ]
}

/** The filter as the kernel takes it, for a value of `process.arch`. Undefined if it has none. */
export function compileFilter(arch: string): Buffer | undefined {
  const conventions = CONVENTIONS[arch]
  if (!conventions) return undefined
  const program = [
    load(CONVENTION),
    ...conventions.flatMap(({ audit, column }) => when(EQUALS, audit, ...rulesOf(column))),
    fail(ENOSYS),
  ]
  const bytes = Buffer.alloc(8 * program.length)
  for (const [index, [code, ifTrue, ifFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, 8 * index)
    bytes.writeUInt8(ifTrue, 8 * index + 2)
    bytes.writeUInt8(ifFalse, 8 * index + 3)
    bytes.writeUInt32LE(operand, 8 * index + 4)
  }
  return bytes
}

let file: string | undefined

/**
 * A path from which this machine's filter can be read, if it has one. The file has no name, so no
 * command can change it, and nothing that tidies /tmp can remove it.
 */
export function filterFile(): string | undefined {
  const filter = !file && compileFilter(process.arch)
  if (!filter) return file
  const path = join(tmpdir(), `drover-filter-${randomUUID()}`)
  const fd = openSync(path, 'wx', 0o400)
  unlinkSync(path)
  writeSync(fd, filter)
  file = `/proc/${process.pid}/fd/${fd}`
  return file
}
