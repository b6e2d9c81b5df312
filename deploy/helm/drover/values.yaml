image:
  # Build deploy/Dockerfile and push it to a registry of your own.
  repository: drover
  tag: "" # the chart's appVersion by default
  pullPolicy: IfNotPresent
  pullSecrets: []

# The default model, as provider/model.
model: ""

# Provider keys, as variables such as OPENAI_API_KEY. Only llm-gateway gets them.
providers:
  existingSecret: ""
  keys: {}

# The operator's key: every scope, in the tenant `default`. Generated unless given.
apiKey:
  value: ""
  existingSecret: "" # with the key `api-key`

# Encrypts the credentials that tenants and end users store. Generated unless given. To rotate it,
# list several keys with commas: the first encrypts.
credentialsKey:
  value: ""
  existingSecret: "" # with the key `credentials-key`

# Entries of a patch, as in cordis.patch.yml. Refer to a file in `plugins` as ./NAME.
patch: []
# Plugin files, by name: --set-file 'plugins.echo\.ts=echo.ts'
plugins: {}

# Variables for every service, in the form of a container's `env`.
env: []

# If a server below has neither `url` nor `existingSecret`, the chart deploys a small one for
# trials.
nats:
  url: ""
  existingSecret: "" # with a key for each service: `nats-url-api`, `nats-url-agent-loop`, ...
  credsSecret: "" # with a key for each service: `api.creds`, `agent-loop.creds`, ...
  tls:
    secret: "" # with `ca.crt`
    clientCertificate: false # set if the secret also has `tls.crt` and `tls.key`
  port: 4222 # for the workers' NetworkPolicy
  monitoringEndpoint: "" # host:port, where KEDA reads the lag
  account: $G
  trial: { image: "nats:2.11-alpine", storage: 8Gi }
postgres:
  url: ""
  existingSecret: "" # with the key `database-url`
  trial: { image: "postgres:17-bookworm", storage: 8Gi }
redis:
  url: ""
  existingSecret: "" # with the key `redis-url`
  trial: { image: "redis:7-bookworm" }

workspaces:
  existingClaim: ""
  # ReadWriteOnce keeps `api` and every worker on one node. Use ReadWriteMany to spread them.
  accessMode: ReadWriteOnce
  storageClass: ""
  size: 20Gi

# Defaults for every service and pool. Each can override any of these keys.
defaults:
  replicas: 2
  # How long a pod may take to finish its work. Its grace period is a little longer.
  drainSeconds: 120
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 2Gi }
  env: []
  envFrom: []
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  # A ServiceAccount of yours. On llm-gateway, it gives the cloud's identity for Bedrock, Vertex or Azure OpenAI.
  serviceAccountName: ""
  runtimeClassName: ""
  seccompProfile: { type: RuntimeDefault }
  appArmorProfile: {}
  autoscaling:
    # none, hpa (on CPU) or, for a pool, keda (on its queue). A pool's `auto` is keda where that is installed, else hpa.
    mode: none
    minReplicas: 2
    maxReplicas: 10
    cpuPercent: 70

services:
  api: {}
  session-store: {}
  agent-loop: {}
  llm-gateway: {}

# Defaults for every pool, applied on top of `defaults`.
workers:
  replicas: 1
  # Keep this above the longest tool timeout, so that scaling down interrupts no call.
  drainSeconds: 1230
  # The sandbox makes user namespaces and mounts in them, which the runtimes' default profiles forbid.
  seccompProfile: { type: Unconfined }
  appArmorProfile: { type: Unconfined }
  autoscaling:
    mode: auto
    minReplicas: 0 # an HPA keeps at least 1
    queuedCallsPerWorker: 10
    cooldownSeconds: 300

# A Deployment of tool-executor for each pool.
pools:
  default: {}

service:
  type: ClusterIP
  port: 80

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: true
  # Peers, as in a NetworkPolicy's `from`. An empty list allows all.
  apiFrom: []
  metricsFrom:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
  kedaFrom:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: keda } }
  # Workers may reach DNS, NATS and public addresses. Add rules here for private ones, such as an MCP server's.
  workerEgress: []

telemetry:
  otlpEndpoint: "" # such as http://otel-collector.monitoring:4318
  serviceMonitor:
    enabled: false
    labels: {}
