import { QueryClientProvider, useQuery } from '@tanstack/react-query'
import { type ReactNode, useMemo } from 'react'
import { Button } from '../ui/button.tsx'
import { TextField } from '../ui/fields.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { drover, reader } from './client.ts'
import { changeKey, token } from './credential.ts'
import { queries } from './queries.ts'
import { Shell } from './shell.tsx'
import { personOf, Signed } from './signed.ts'

export function App(): ReactNode {
  const me = useQuery(
    {
      queryKey: ['me'],
      queryFn: () => reader.me(),
      enabled: token() !== '',
      meta: { immutable: true },
    },
    queries,
  )
  const person = useMemo(() => me.data && personOf(drover, me.data), [me.data])
  if (!token() || me.error)
    return (
      <main className="centred">
        <form className="stack" action={(form) => changeKey(`${form.get('key')}`.trim())}>
          <h1>Sign in to Drover</h1>
          <TextField label="API key" name="key" type="password" isRequired />
          {me.error && <Failure error={me.error} />}
          <Button type="submit" variant="primary">
            Sign in
          </Button>
        </form>
      </main>
    )
  return (
    <QueryClientProvider client={queries}>
      <Await of={{ data: person }}>
        {(value) => (
          <Signed value={value}>
            <Shell />
          </Signed>
        )}
      </Await>
    </QueryClientProvider>
  )
}
