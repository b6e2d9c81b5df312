import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { appendFile, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { readState, writeState } from '../home.ts'
import type { ServerUrls } from './lease.ts'
import { type Address, launch, PROGRAMS, type Program } from './programs.ts'

/** `pid` is set while the server may be running. */
type State = Record<string, (Address & { pid?: number }) | undefined>

const STATE_FILE = 'servers.json'
const RESTART_MS = 250
const STOP_MS = 30_000
/** What PostgreSQL logs while child processes of a killed server still hold its files. */
const STILL_LOCKED = /pre-existing shared memory block|lock file .* already exists/

/** Returns the port if it is free. For port 0, returns any free port. */
async function freePort(port: number): Promise<number | undefined> {
  const server = createServer()
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening')
    return (server.address() as AddressInfo).port
  } catch {
    return undefined
  } finally {
    await once(server.close(), 'close')
  }
}

function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name)
  } catch {
    return false
  }
}

/** Runs the three servers in the current directory, and restarts any that exits. */
export class Supervisor {
  readonly #state = readState<State>(STATE_FILE) ?? {}
  readonly #running = new Set<() => Promise<unknown>>()
  #starting: Promise<unknown> = Promise.resolve()
  #stopping = false

  async start(): Promise<ServerUrls> {
    // If the daemon crashes, for example on a full disk, the servers must not outlive it.
    process.on('exit', () => {
      for (const stop of this.#running) void stop()
    })
    const starts = PROGRAMS.map(async (program) => {
      const address = await this.#addressOf(program)
      writeFileSync(`${program.name}.log`, '')
      for (let attempt = 0; ; attempt++) {
        try {
          await this.#run(program, address)
          return [program.variable, program.url(address)]
        } catch (error) {
          const { code, path, message } = error as NodeJS.ErrnoException
          if (code === 'ENOENT')
            throw new Error(
              `cannot start ${program.name}: ${path} is not installed, or not on PATH`,
            )
          if (attempt === 40 || !STILL_LOCKED.test(message))
            throw new Error(`cannot start ${program.name}: ${message}`)
          await sleep(RESTART_MS)
        }
      }
    })
    this.#starting = Promise.allSettled(starts)
    return Object.fromEntries(await Promise.all(starts))
  }

  async stop(): Promise<void> {
    this.#stopping = true
    await this.#starting
    await Promise.all([...this.#running].map((stop) => stop()))
  }

  /** Reuses the previous address if possible, because services may still be reconnecting to it. */
  async #addressOf({ name, stopSignal }: Program): Promise<Address> {
    const { port = 0, pid, password = randomBytes(24).toString('hex') } = this.#state[name] ?? {}
    // If the recorded process is alive and the port is in use, a killed daemon left this server
    // behind.
    if (pid && !(await freePort(port)) && signal(pid, stopSignal)) {
      for (let waited = 0; waited < STOP_MS && !(await freePort(port)); waited += 25)
        await sleep(25)
    }
    const address = { port: (await freePort(port)) ?? (await freePort(0)) ?? port, password }
    this.#record(name, address)
    return address
  }

  #record(name: string, entry: State[string]): void {
    this.#state[name] = entry
    writeState(STATE_FILE, this.#state)
  }

  /**
   * Starts a server, and resolves once it is ready. After that it is restarted whenever it exits.
   */
  async #run(program: Program, address: Address): Promise<void> {
    const prepared = await program.prepare(address)
    if (this.#stopping) return
    const child = launch(prepared)
    await once(child, 'spawn')
    const exited = once(child, 'exit').then(() => {
      this.#running.delete(stop)
      this.#record(program.name, address)
    })
    const stop = (): Promise<unknown> => {
      child.kill(program.stopSignal)
      setTimeout(() => child.kill('SIGKILL'), STOP_MS)
      return exited
    }
    this.#running.add(stop)
    this.#record(program.name, { ...address, pid: child.pid })

    await new Promise<void>((resolve, reject) => {
      let output = ''
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding('utf8').on('data', (text: string) => {
          appendFile(`${program.name}.log`, text, () => {})
          output = (output + text).slice(-4000)
          if (program.ready.test(output)) resolve()
        })
      }
      child.once('close', () => reject(new Error(output.trim().split('\n').slice(-4).join('\n'))))
    })
    void exited.then(() => this.#restart(program, address))
  }

  async #restart(program: Program, address: Address): Promise<void> {
    for (let attempt = 1; !this.#stopping; attempt++) {
      await sleep(Math.min(attempt * RESTART_MS, 5000))
      try {
        return await this.#run(program, address)
      } catch {
        // Try again. The server's log has the reason, and the services log that they are waiting.
      }
    }
  }
}
