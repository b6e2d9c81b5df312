import type { RunStatus } from '@drover/contracts/runs'
import { type Caller, GetRun } from '@drover/contracts/store'
import type { StoreClient } from '@drover/runtime/store'

type Finished = Extract<RunStatus, { status: 'finished' }>

/** Waits for a run that has been accepted. It needs only the run's id, and not its request. */
export async function outcomeOf(
  store: StoreClient,
  run: RunStatus,
  { tenant }: Caller,
  signal: AbortSignal,
): Promise<Finished> {
  if (run.status === 'finished') return run
  return (await store.ask(
    { tenant, id: run.session },
    GetRun,
    { tenant, id: run.id, wait: true },
    signal,
  )) as Finished
}
