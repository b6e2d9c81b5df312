import { DroverError } from '@drover/contracts/errors'
import { type OldVolume, oldVolumeMethods } from '@drover/contracts/format-1'
import type { Address } from '@drover/contracts/subjects'
import type { Method, Replicas, Rpc } from '@drover/plugin'

/** A replica that sees the old volume. */
export interface Reader {
  volume: OldVolume
  methods: ReturnType<typeof oldVolumeMethods>
  call<Params, Result>(method: Method<Params, Result>, params: Params): Promise<Result>
}

/** After a start, and after a reader was last seen, one may only be starting or restarting. */
const PATIENCE_MS = 15_000

/** Finds a replica that sees the old volume. On any other, a missing folder proves nothing. */
export class Readers {
  readonly #rpc: Rpc
  readonly #wasUsed: boolean
  readonly #services: { methods: Reader['methods']; replicas: Replicas }[]
  #patientUntil = Date.now() + PATIENCE_MS

  constructor(rpc: Rpc, wasUsed: boolean) {
    this.#rpc = rpc
    this.#wasUsed = wasUsed
    this.#services = (['tool-executor', 'api'] as const).map((service) => ({
      methods: oldVolumeMethods(service),
      replicas: rpc.replicas(service),
    }))
  }

  async find(): Promise<Reader> {
    const candidates = this.#services.flatMap(({ methods, replicas }) =>
      replicas.members.map(({ address }) => this.#inspect(methods, address)),
    )
    const reader = await Promise.any(candidates).catch(() => undefined)
    if (reader) {
      this.#patientUntil = Date.now() + PATIENCE_MS
      return reader
    }
    throw new DroverError(
      candidates.length === 0 || Date.now() < this.#patientUntil ? 'UNAVAILABLE' : 'CONFLICT',
      'this workspace may have files from before the upgrade, and no running api or worker has their volume as DROVER_WORKSPACES. See "Workspaces" in docs/upgrading.md',
    )
  }

  async #inspect(methods: Reader['methods'], to: Address): Promise<Reader> {
    const call: Reader['call'] = (method, params) => this.#rpc.call(method, params, { to })
    const volume = await call(methods.inspect, {})
    if (volume.isRecognised || (volume.isShared && !this.#wasUsed)) return { volume, methods, call }
    throw new Error(`${to} does not see the old volume`)
  }
}
