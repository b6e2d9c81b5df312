/**
 * The process that owns a home's private servers, with their folder as its directory. Each `up` and `run` holds a
 * connection to it. When the last one closes, it stops the servers and exits.
 */
import { rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { DatabaseSync } from 'node:sqlite'
import { type Greeting, KEEPER_BUSY, KEEPER_SOCKET } from './lease.ts'
import { Supervisor } from './supervisor.ts'

process.umask(0o077)

// SQLite is Node's only way to a file lock that the kernel frees when its holder dies.
const lock = new DatabaseSync('keeper.lock')
try {
  lock.exec('begin exclusive')
} catch (error) {
  if (!String(error).includes('database is locked')) throw error
  process.exit(KEEPER_BUSY)
}

const supervisor = new Supervisor()
const greeting: Promise<Greeting> = supervisor.start().then(
  (env) => ({ env }),
  (error: Error) => ({ error: error.message }),
)
const leases = new Set<Socket | typeof process.stdin>([process.stdin])

async function stop(): Promise<void> {
  listener.close()
  await supervisor.stop()
  lock.close()
  process.exit(0)
}

function end(lease: Socket | typeof process.stdin): void {
  if (!leases.delete(lease)) return
  // The last holder's connection stays open until the servers have stopped, so that it can wait for that.
  if (leases.size === 0) void stop()
  else lease.destroy()
}

rmSync(KEEPER_SOCKET, { force: true })
const listener = createServer({ allowHalfOpen: true }, (socket) => {
  leases.add(socket)
  for (const event of ['end', 'error']) socket.on(event, () => end(socket))
  void greeting.then((message) => socket.resume().write(`${JSON.stringify(message)}\n`))
}).listen(KEEPER_SOCKET)

// A connection that was made just before stdin closed must be accepted first.
process.stdin.resume().on('end', () => setTimeout(end, 20, process.stdin))
process.once('SIGTERM', stop)
