image:
  # Build deploy/Dockerfile and push it to a registry of your own.
  repository: drover
  tag: "" # the chart's appVersion by default
  digest: "" # sha256:..., which then decides what is pulled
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
  existingSecret: ""
  secretKey: api-key

# Encrypts the credentials that tenants and end users store. Generated unless given. To rotate it,
# list several keys with commas: the first encrypts.
credentialsKey:
  value: ""
  existingSecret: ""
  secretKey: credentials-key

# Entries of a patch, as in cordis.patch.yml. Refer to a file in `plugins` as ./NAME.
patch: []
# Plugin files, by name: --set-file 'plugins.echo\.ts=echo.ts'
plugins: {}

# Variables for every service, in the form of a container's `env`.
env: []

# A proxy for all outgoing HTTP and HTTPS. If its address is private, add it to networkPolicy.workerEgress.
proxy:
  url: ""
  existingSecret: "" # for a URL with a password
  secretKey: proxy-url
  noProxy: [] # besides loopback, .svc, .cluster.local and the chart's own servers

# Certificates in PEM that every service trusts besides the public ones. Name a ConfigMap or a Secret.
privateCa:
  configMap: ""
  secret: ""
  key: ca.crt

# If you do not name a server below, the chart deploys a small one for trials.
nats:
  url: ""
  existingSecret: ""
  secretKey: nats-url-SERVICE # SERVICE stands for api, agent-loop and so on
  credsSecret: "" # with a key for each service: `api.creds`, `agent-loop.creds`, ...
  tls:
    secret: "" # with `ca.crt`
    clientCertificate: false # set if the secret also has `tls.crt` and `tls.key`
  domain: "" # JetStream's, which is needed behind a leaf node
  port: 4222 # for the workers' NetworkPolicy
  monitoringEndpoint: "" # where KEDA reads the lag, such as nats-headless.nats.svc:8222
  account: $G
  trial: { image: "nats:2.11-alpine", storage: 8Gi }
postgres:
  url: ""
  existingSecret: ""
  secretKey: database-url
  trial: { image: "postgres:17-bookworm", storage: 8Gi }
redis:
  url: ""
  existingSecret: ""
  secretKey: redis-url
  trial: { image: "redis:7-bookworm" }

# The object store, which holds the files of workspaces. Only `api` and the workers get access.
objects:
  url: "" # s3://bucket/prefix
  region: ""
  endpoint: "" # for a server other than Amazon's
  # Either keys...
  existingSecret: ""
  secretKeys: { accessKeyId: access-key-id, secretAccessKey: secret-access-key }
  # ...or a role. The chart creates this ServiceAccount, unless you name one of yours.
  serviceAccount:
    name: ""
    annotations: {} # such as eks.amazonaws.com/role-arn
  # In place of a bucket, a volume that `api` and all workers mount. On several nodes it must be ReadWriteMany.
  existingClaim: ""
  trial: { image: "chrislusf/seaweedfs:4.18", storage: 20Gi }

# For all the trial servers.
trialServers:
  storageClass: ""
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 1Gi }
  nodeSelector: {}
  tolerations: []

# The shared volume of an install of format 1. The Deployment `old-volume` copies its files to the object store.
workspaces:
  existingClaim: "" # by default, the claim that the earlier chart made, for as long as it exists

# Replicas and resources, where the values below set none. `auto` is `trial` with the chart's own PostgreSQL.
size: auto
sizes:
  # Fits a node with 2 CPUs, with room for a rolling upgrade.
  trial:
    services:
      replicas: 1
      resources: { requests: { cpu: 50m, memory: 192Mi }, limits: { memory: 2Gi } }
      autoscaling: { maxReplicas: 3 }
    workers:
      replicas: 1
      resources: { requests: { cpu: 200m, memory: 256Mi }, limits: { memory: 2Gi } }
      autoscaling: { maxReplicas: 3 }
  standard:
    services:
      replicas: 2
      resources: { requests: { cpu: 250m, memory: 256Mi }, limits: { memory: 2Gi } }
      autoscaling: { maxReplicas: 10 }
    workers:
      replicas: 1
      resources: { requests: { cpu: 250m, memory: 256Mi }, limits: { memory: 2Gi } }
      autoscaling: { maxReplicas: 10 }

# Defaults for every service and pool. Each can override any of these keys.
defaults:
  # Also `replicas`, `resources` and `autoscaling.maxReplicas`, whose defaults are in `sizes`.
  image: {} # repository, tag, digest or pullPolicy, in place of those above
  # How long a pod may take to finish its work. Its grace period is a little longer.
  drainSeconds: 120
  env: []
  envFrom: []
  volumes: []
  volumeMounts: []
  initContainers: []
  sidecars: []
  annotations: {} # of the Deployment
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: [] # by default, over zones and nodes where that is possible
  priorityClassName: ""
  hostAliases: []
  dnsConfig: {}
  # Merged into the chart's. A null removes a field, such as runAsUser on OpenShift.
  podSecurityContext: {}
  securityContext: {}
  # A ServiceAccount of yours. On llm-gateway, it gives the cloud's identity for Bedrock, Vertex or Azure OpenAI.
  serviceAccountName: ""
  runtimeClassName: ""
  seccompProfile: { type: RuntimeDefault }
  appArmorProfile: {}
  autoscaling:
    # none, hpa (on CPU) or, for a pool, keda (on its queue). A pool's `auto` is keda where that is installed, else hpa.
    mode: none
    minReplicas: 2
    cpuPercent: 70

services:
  api: {}
  session-store: {}
  agent-loop: {}
  llm-gateway: {}

# Defaults for every pool, applied on top of `defaults`.
workers:
  # The volume for a worker's private cache, such as an `ephemeral` one. By default it is an emptyDir.
  cache: {}
  # Just over a background job's lifetime, so that stopping interrupts no call and no job. An idle worker stops at once.
  drainSeconds: 7230
  # What commands need from a node. See docs/sandbox.md. `auto` reads the cluster's nodes.
  sandbox:
    # Set to false for a pool whose agents run no commands. It then meets Pod Security `restricted`.
    enabled: true
    # Runs the pod in a user namespace. `auto`: if all of the pool's nodes support that.
    userNamespace: auto
    # Uses the chart's AppArmor profile. `auto`: if all of the pool's nodes run Ubuntu 24.04 or later.
    appArmor: auto
    # Gives commands a /proc. That needs a user namespace, or else a hostPath volume from the installer.
    proc: true
    # A DaemonSet that puts the profiles on the pool's nodes.
    installer:
      # `auto`: unless the pool has a runtimeClassName, or a Localhost seccompProfile of its own.
      enabled: auto
      namespace: "" # the release's by default
      seLinuxOptions: {}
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
  annotations: {}
  loadBalancerSourceRanges: []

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
  # Workers may reach DNS and NATS on private addresses, the trial's object store and, with this, all public addresses.
  workerPublicEgress: true
  # Rules for anything else, such as an MCP server, a proxy or a private S3 endpoint.
  workerEgress: []

telemetry:
  otlpEndpoint: "" # such as http://otel-collector.monitoring:4318
  serviceMonitor:
    enabled: false
    labels: {}
