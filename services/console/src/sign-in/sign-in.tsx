import type { SignInProvider } from '@drover/contracts/sign-in'
import { useMutation, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Notice } from '../ui/badge.tsx'
import { Button } from '../ui/button.tsx'
import { TextField } from '../ui/fields.tsx'
import { Failure } from '../ui/states.tsx'
import { goToProvider, saveKey } from './flow.ts'
import './sign-in.css'

async function listProviders(): Promise<SignInProvider[]> {
  const response = await fetch('/sign-in.json')
  if (!response.ok) throw new Error(response.statusText)
  return response.json()
}

export function SignIn({ error }: { error?: Error }): ReactNode {
  const providers = useQuery({
    queryKey: ['providers'],
    queryFn: listProviders,
    retry: true,
    networkMode: 'always',
  })
  const signIn = useMutation({
    mutationFn: (way: string | SignInProvider) =>
      typeof way === 'string' ? saveKey(way).then(() => location.reload()) : goToProvider(way),
  })
  const failure = signIn.isIdle ? error : signIn.error
  const { data: offered = [] } = providers
  const keyForm = (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault()
        signIn.mutate(`${new FormData(event.currentTarget).get('key')}`.trim())
      }}
    >
      <TextField
        label="API key"
        name="key"
        type="password"
        autoComplete="current-password"
        isRequired
      />
      <Button
        type="submit"
        variant={offered.length === 0 ? 'primary' : undefined}
        isPending={signIn.isPending}
      >
        Sign in
      </Button>
      <p className="muted small">
        <code>drover up</code> prints a link that signs you in. An admin can make more keys.
      </p>
    </form>
  )
  return (
    <main className="centred sign-in">
      <title>Sign in · Drover</title>
      <div className="stack">
        <img src="/icon.svg" alt="" width={40} height={40} />
        <h1>Sign in to Drover</h1>
        {failure && <Failure error={failure} />}
        {providers.failureReason && (
          <Notice tone="warning">Drover cannot be reached. Reconnecting…</Notice>
        )}
        {offered.map((provider) => (
          <Button
            key={provider.issuer + provider.clientId}
            variant="primary"
            isDisabled={!isSecureContext}
            isPending={signIn.isPending}
            onPress={() => signIn.mutate(provider)}
          >
            Continue with {provider.label ?? new URL(provider.issuer).host}
          </Button>
        ))}
        {offered.length > 0 && !isSecureContext && (
          <Notice>That needs the console to be served over HTTPS.</Notice>
        )}
        {offered.length > 0 ? (
          <details>
            <summary className="muted">Use an API key</summary>
            {keyForm}
          </details>
        ) : (
          providers.data && keyForm
        )}
      </div>
    </main>
  )
}
