import { QueryClientProvider, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { currentCredential, signedOut } from '../sign-in/credential.ts'
import { arrive, turnAway } from '../sign-in/flow.ts'
import { SignIn } from '../sign-in/sign-in.tsx'
import { Await, Loading } from '../ui/states.tsx'
import { Store, useStore } from '../ui/store.ts'
import { bearer, drover, isTransient, reader } from './client.ts'
import { queries } from './queries.ts'
import { Shell } from './shell.tsx'
import { type Person, personOf, Signed } from './signed.ts'

const arrived = new Store(false)
void arrive().then(() => arrived.set(true))

async function identify(): Promise<Person> {
  // A sign-in that has only expired is no reason to turn the person away.
  await bearer()
  try {
    const [me, credential] = await Promise.all([reader.me(), currentCredential()])
    return personOf(drover, me, credential instanceof Object ? credential.name : undefined)
  } catch (error) {
    if (!isTransient(error)) void turnAway(error as Error)
    throw error
  }
}

function SignedIn(): ReactNode {
  const person = useQuery({
    queryKey: ['me'],
    queryFn: identify,
    staleTime: 'static',
    meta: { immutable: true },
  })
  return (
    <Await of={person}>
      {(value) => (
        <Signed value={value}>
          <Shell />
        </Signed>
      )}
    </Await>
  )
}

function Gate(): ReactNode {
  const out = useStore(signedOut)
  if (!useStore(arrived)) return <Loading />
  return out ? <SignIn error={out.error} /> : <SignedIn />
}

export function App(): ReactNode {
  return (
    <QueryClientProvider client={queries}>
      <Gate />
    </QueryClientProvider>
  )
}
