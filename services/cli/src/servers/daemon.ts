/**
 * The daemon that runs the private servers of one DROVER_HOME. Its working directory is the
 * servers' folder. Each `drover up` and `drover run` holds a connection to it, called a lease. When
 * the last lease ends, the daemon stops the servers and exits.
 */
import { rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { DatabaseSync } from 'node:sqlite'
import { DAEMON_BUSY, DAEMON_SOCKET, type Greeting } from './lease.ts'
import { Supervisor } from './supervisor.ts'

process.umask(0o077)

// SQLite is the only way in Node to take a file lock that the kernel releases if the process dies.
const lock = new DatabaseSync('keeper.lock')
try {
  lock.exec('begin exclusive')
} catch (error) {
  if (!String(error).includes('database is locked')) throw error
  process.exit(DAEMON_BUSY)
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
  // The last connection stays open until the servers have stopped, so its client can wait for that.
  if (leases.size === 0) void stop()
  else lease.destroy()
}

rmSync(DAEMON_SOCKET, { force: true })
const listener = createServer({ allowHalfOpen: true }, (socket) => {
  leases.add(socket)
  for (const event of ['end', 'error']) socket.on(event, () => end(socket))
  void greeting.then((message) => socket.resume().write(`${JSON.stringify(message)}\n`))
}).listen(DAEMON_SOCKET)

// The delay lets the listener first accept a connection that was made just before stdin closed.
process.stdin.resume().on('end', () => setTimeout(end, 20, process.stdin))
process.once('SIGTERM', stop)
