import assert from 'node:assert/strict'
import { render } from '../../deploy/chart.ts'
import { create, kubectl, NAMESPACE } from '../kubernetes.ts'

const VALUES = {
  workers: { sandbox: { enabled: false } },
  pools: { big: { autoscaling: { mode: 'keda' } } },
  ingress: { enabled: true, host: 'drover.example.com', tlsSecret: 'drover-tls' },
}

/** Has the API server check the objects that no other stage creates, and their pods' privileges. */
export async function admission(): Promise<void> {
  const level = 'pod-security.kubernetes.io/warn'
  async function warningsFor(values: object): Promise<string> {
    const objects = render(values, '--namespace', NAMESPACE)
    return create(
      objects.filter(({ kind }) => kind !== 'ScaledObject'),
      '--dry-run=server',
    )
  }
  await kubectl('label', 'namespace', NAMESPACE, `${level}=restricted`)
  assert.match(await warningsFor({}), /PodSecurity/)
  assert.doesNotMatch(await warningsFor(VALUES), /PodSecurity/)
  await kubectl('label', 'namespace', NAMESPACE, `${level}-`)
  console.log('  without the sandbox, every pod meets Pod Security "restricted"')
}
