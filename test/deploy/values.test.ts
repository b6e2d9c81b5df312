import { describe, expect, test } from 'vitest'
import { render } from './chart.ts'

const KEDA = ['--api-versions', 'keda.sh/v1alpha1']
const DIGEST = `sha256:${'a'.repeat(64)}`

/** Renders the chart. Objects and pods go by their name without the release's. */
function chart(values: object, ...args: string[]) {
  const objects = render(values, ...args)
  const nameOf = ({ metadata }) => metadata.name.replace('drover-', '')
  const find = (kind: string, name: string) =>
    objects.find((object) => object.kind === kind && nameOf(object).startsWith(name))
  const pods: Record<string, any> = Object.fromEntries(
    objects.filter(({ spec }) => spec?.template).map((o) => [nameOf(o), o.spec.template.spec]),
  )
  const where = (matches: (pod: any) => unknown) =>
    Object.keys(pods)
      .filter((name) => matches(pods[name]))
      .sort()
  const env = (name: string): Record<string, any> =>
    Object.fromEntries(
      pods[name].containers[0].env.map(({ name, value, valueFrom }) => [
        name,
        value ?? valueFrom.secretKeyRef,
      ]),
    )
  return { objects, find, pods, where, env }
}

const has = (variable: string) => (pod) =>
  pod.containers[0].env?.some(({ name }) => name === variable)
const claimsOf = (pod) =>
  (pod.volumes ?? []).flatMap((volume) => volume.persistentVolumeClaim?.claimName ?? [])

describe('a trial', () => {
  const { objects, find, pods, where, env } = chart({
    providers: { keys: { OPENAI_API_KEY: 'key' } },
  })

  test('shares no volume, and ties no pod to another', () => {
    expect(where((pod) => claimsOf(pod).length > 0 || pod.affinity?.podAffinity)).toEqual([])
    expect(pods['pool-default'].volumes).toContainEqual({ name: 'workspaces', emptyDir: {} })
  })

  test('fits 2 CPUs with every worker running, one more pod of each Deployment, and room to spare', () => {
    const { maxReplicas } = find('HorizontalPodAutoscaler', 'pool-default').spec
    let millicores = 0
    for (const { kind, spec } of objects.filter(({ spec }) => spec?.template)) {
      const count = kind === 'Deployment' ? (spec.replicas ?? maxReplicas) + 1 : 1
      for (const { resources } of spec.template.spec.containers)
        millicores += count * Number(/^(\d+)m$/.exec(resources.requests.cpu)![1])
    }
    expect(millicores).toBeLessThanOrEqual(1500)
  })

  test('gives each secret only to the pods that need it', () => {
    expect(where(has('DROVER_DATABASE_URL'))).toEqual(['session-store'])
    expect(where(has('DROVER_CREDENTIALS_KEY'))).toEqual(['session-store'])
    expect(where(has('DROVER_API_KEY'))).toEqual(['api'])
    expect(where(has('DROVER_REDIS_URL'))).toEqual(['api', 'llm-gateway'])
    expect(where(has('AWS_SECRET_ACCESS_KEY'))).toEqual(['api', 'objects', 'pool-default'])
    expect(where((pod) => pod.containers[0].envFrom)).toEqual(['llm-gateway'])
  })

  test('keeps its key of stored credentials where a second rendering cannot replace it', () => {
    const { name, key } = env('session-store').DROVER_CREDENTIALS_KEY
    expect(objects.find(({ metadata }) => metadata.name === name)).toMatchObject({
      kind: 'Secret',
      immutable: true,
      data: { [key]: expect.stringMatching(/^.{44,}$/) },
    })
    const given = chart({ credentialsKey: { value: 'ours' } })
    expect(given.env('session-store').DROVER_CREDENTIALS_KEY).toEqual({
      name: 'drover-secrets',
      key,
    })
    expect(atob(given.find('Secret', 'secrets').data[key])).toBe('ours')
  })

  test('scales a pool by an HPA where there is no KEDA', () => {
    expect(find('HorizontalPodAutoscaler', 'pool-default').spec.minReplicas).toBe(1)
  })
})

describe('the object store', () => {
  test("is reached by a role that only api and the workers have, apart from the gateway's", () => {
    const annotations = { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::1:role/files' }
    const podLabels = { 'azure.workload.identity/use': 'true' }
    const { find, pods, where, env } = chart({
      objects: { url: 's3://files/drover', region: 'eu-west-1', serviceAccount: { annotations } },
      services: { 'llm-gateway': { serviceAccountName: 'models', podLabels } },
    })
    expect(find('ServiceAccount', 'objects').metadata.annotations).toEqual(annotations)
    expect(where((pod) => pod.serviceAccountName === 'drover-objects')).toEqual([
      'api',
      'pool-default',
    ])
    expect(where((pod) => pod.serviceAccountName === 'models')).toEqual(['llm-gateway'])
    expect(find('Deployment', 'llm-gateway').spec.template.metadata.labels).toMatchObject(podLabels)
    expect(env('api')).toMatchObject({
      DROVER_OBJECTS_URL: 's3://files/drover',
      AWS_REGION: 'eu-west-1',
    })
    expect([pods.objects, where(has('AWS_ACCESS_KEY_ID'))]).toEqual([undefined, []])
  })

  test('is filled from an old claim by one pod, which takes no requests', () => {
    const workspaces = { existingClaim: 'old', accessMode: 'ReadWriteMany', size: '200Gi' }
    const { find, pods, where, env } = chart({ workspaces })
    expect(where((pod) => claimsOf(pod).includes('old'))).toEqual(['old-volume'])
    expect(env('old-volume')).toEqual(env('api'))
    expect(
      where((pod) => pod.containers[0].args?.includes('/etc/drover/old-volume.patch.yml')),
    ).toEqual(['old-volume'])
    expect(pods['old-volume'].containers[0].args.slice(0, 2)).toEqual(['serve', 'api'])
    expect(find('Deployment', 'old-volume').spec.template.metadata.labels).not.toMatchObject(
      find('Service', 'api').spec.selector,
    )
  })

  test('can stay on the old claim, which each pod then names once', () => {
    const { pods } = chart({
      workspaces: { existingClaim: 'old' },
      objects: { existingClaim: 'old' },
    })
    for (const name of ['api', 'pool-default', 'old-volume'])
      expect(claimsOf(pods[name])).toEqual(['old'])
  })
})

describe('a production values file', () => {
  const placement = {
    priorityClassName: 'high',
    affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [] } },
    topologySpreadConstraints: [{ topologyKey: 'rack', maxSkew: 1 }],
    initContainers: [{ name: 'warm', image: 'warm' }],
  }
  const sidecar = { name: 'mcp', image: 'mcp' }
  const cache = { ephemeral: { volumeClaimTemplate: { spec: { storageClassName: 'fast' } } } }
  const { find, pods, env } = chart(
    {
      image: { repository: 'example.com/drover', tag: '1', digest: DIGEST },
      postgres: { existingSecret: 'database', secretKey: 'uri' },
      nats: {
        existingSecret: 'bus',
        secretKey: 'SERVICE.url',
        monitoringEndpoint: 'nats:8222',
        domain: 'hub',
      },
      objects: { url: 's3://files', existingSecret: 's3', secretKeys: { accessKeyId: 'id' } },
      proxy: { existingSecret: 'proxy', noProxy: ['.corp'] },
      privateCa: { configMap: 'roots', key: 'bundle.pem' },
      service: { annotations: { internal: 'true' } },
      networkPolicy: { workerPublicEgress: false },
      services: { api: { podSecurityContext: { runAsUser: null, fsGroup: 7 } } },
      pools: {
        builds: {
          image: { repository: 'example.com/coder' },
          sidecars: [sidecar],
          cache,
          ...placement,
        },
      },
    },
    ...KEDA,
  )

  test("gives a pool its own image, without the other image's digest", () => {
    expect(pods.api.containers[0].image).toBe(`example.com/drover:1@${DIGEST}`)
    expect(pods['pool-builds'].containers[0].image).toBe('example.com/coder:1')
  })

  test('places and extends pods', () => {
    expect(pods['pool-builds']).toMatchObject({
      ...placement,
      containers: [{ name: 'tool-executor' }, sidecar],
    })
    expect(pods['pool-builds'].volumes).toContainEqual({ name: 'workspaces', ...cache })
    expect(find('Job', 'tools-builds').spec.template.spec).toMatchObject({
      initContainers: [{ name: 'warm' }, { ...sidecar, restartPolicy: 'Always' }],
      containers: [{ name: 'tool-executor' }],
    })
    expect(pods.api.securityContext).toMatchObject({ runAsNonRoot: true, fsGroup: 7 })
    expect(pods.api.securityContext).not.toHaveProperty('runAsUser')
    expect(find('Service', 'api').metadata.annotations).toEqual({ internal: 'true' })
    expect(find('Deployment', 'api').spec.replicas).toBe(2)
  })

  test("reads Secrets by the team's own keys", () => {
    expect(env('session-store').DROVER_DATABASE_URL).toEqual({ name: 'database', key: 'uri' })
    expect(env('api')).toMatchObject({
      DROVER_NATS_URL: { name: 'bus', key: 'api.url' },
      AWS_ACCESS_KEY_ID: { name: 's3', key: 'id' },
      AWS_SECRET_ACCESS_KEY: { name: 's3', key: 'secret-access-key' },
    })
  })

  test.each(['api', 'session-store', 'agent-loop', 'llm-gateway', 'pool-builds'])(
    'gives %s the proxy, the private CA and the JetStream domain',
    (name) => {
      const { mountPath } = pods[name].containers[0].volumeMounts.find(
        ({ name }) => name === 'private-ca',
      )
      expect(env(name)).toMatchObject({
        HTTPS_PROXY: { name: 'proxy', key: 'proxy-url' },
        NO_PROXY: expect.stringMatching(/127\.0\.0\.1,.*,\.corp$/),
        NODE_EXTRA_CA_CERTS: `${mountPath}/ca.crt`,
        DROVER_NATS_DOMAIN: 'hub',
      })
    },
  )

  test('leaves workers no way to a public address', () => {
    const { egress } = find('NetworkPolicy', 'workers').spec
    expect(egress.filter(({ to, ports }) => !to?.length || !ports?.length)).toEqual([])
    for (const { ipBlock } of egress.flatMap(({ to }) => to))
      if (ipBlock) expect(ipBlock.cidr).toMatch(/^(10\.|100\.64|169\.254|172\.16|192\.168|fc00)/)
  })
})

test('with no sandbox, every pod has what Pod Security `restricted` asks for', () => {
  const { pods } = chart(
    { workers: { sandbox: { enabled: false } }, workspaces: { existingClaim: 'old' } },
    ...KEDA,
  )
  expect(Object.keys(pods)).toEqual(expect.arrayContaining(['pool-default', 'objects']))
  for (const [name, { securityContext, containers, volumes = [] }] of Object.entries(pods)) {
    for (const container of containers)
      expect({ ...securityContext, ...container.securityContext }, name).toMatchObject({
        runAsNonRoot: true,
        allowPrivilegeEscalation: false,
        capabilities: { drop: ['ALL'] },
        seccompProfile: { type: 'RuntimeDefault' },
      })
    expect(
      volumes.filter(({ hostPath }) => hostPath),
      name,
    ).toEqual([])
  }
})

test.each([
  [{ services: { api: { replica: 3 } } }, /replica/],
  [{ image: { digest: 'abc' } }, /digest/],
  [{ objects: { url: 'https://files.example.com' } }, /url/],
  [{ objects: { existingSecret: 's3' } }, /objects.url must name the bucket/],
  [{ objects: { url: 's3://files', existingClaim: 'files' } }, /not both/],
])('%j is refused', (values, reason) => {
  expect(() => render(values)).toThrow(reason)
})
