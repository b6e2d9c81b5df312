{{/* The pod of a service or a pool. With `once`, a worker that stops as soon as it has published its tools. */}}
{{- define "drover.pod" -}}
{{- $root := .root }}
{{- $values := $root.Values }}
{{- $name := include "drover.name" $root }}
{{- $component := .component }}
{{- $once := .once }}
{{- with .workload }}
{{- $hasWorkspaces := has .service (list "api" "tool-executor") -}}
metadata:
  labels:
    {{- include "drover.labels" $root | nindent 4 }}
    app.kubernetes.io/component: {{ $component }}
    drover/service: {{ .service }}
    {{- range $key, $value := .podLabels }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
  annotations:
    checksum/config: {{ include (print $root.Template.BasePath "/config.yaml") $root | sha256sum }}
    checksum/secrets: {{ list $values.providers $values.apiKey $values.credentialsKey $values.nats.url $values.postgres.url $values.redis.url | toJson | sha256sum }}
    {{- range $key, $value := .podAnnotations }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
spec:
  {{- if $once }}
  restartPolicy: OnFailure
  {{- end }}
  automountServiceAccountToken: false
  enableServiceLinks: false
  terminationGracePeriodSeconds: {{ add .drainSeconds 15 }}
  {{- range $key, $value := pick . "serviceAccountName" "runtimeClassName" "nodeSelector" "tolerations" }}
  {{- if $value }}
  {{ $key }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
  {{- with $values.image.pullSecrets }}
  imagePullSecrets: {{ toJson . }}
  {{- end }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {{ toJson .seccompProfile }}
    {{- if and .appArmorProfile (semverCompare ">=1.30.0-0" $root.Capabilities.KubeVersion.Version) }}
    appArmorProfile: {{ toJson .appArmorProfile }}
    {{- end }}
  topologySpreadConstraints:
    {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
    - topologyKey: {{ . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "drover.componentSelector" (list $root $component) | nindent 10 }}
    {{- end }}
  {{- if and $hasWorkspaces (eq $values.workspaces.accessMode "ReadWriteOnce") }}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels: {{- include "drover.selector" $root | nindent 14 }}
            matchExpressions: [{ key: drover/service, operator: In, values: [api, tool-executor] }]
  {{- end }}
  containers:
    - name: {{ .service }}
      image: {{ printf "%s:%s" $values.image.repository ($values.image.tag | default $root.Chart.AppVersion) | quote }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      {{- if $once }}
      command:
        - sh
        - -c
        # Kubernetes turns $$$$ into $$, the shell's pid, which `exec` passes on.
        - (until curl -sf "http://127.0.0.1:$DROVER_PORT/readyz"; do sleep 1; done; kill $$$$) & exec drover "$@"
        - publish
      {{- end }}
      args: [serve, {{ .service }}, --patch, /etc/drover/chart.patch.yml, --patch, /etc/drover/values.patch.yml]
      env:
        - { name: DROVER_HOST, value: 0.0.0.0 }
        - { name: DROVER_PORT, value: "3080" }
        - { name: DROVER_DRAIN_SECONDS, value: {{ .drainSeconds | int | quote }} }
        {{- include "drover.secretEnv" (list $root "DROVER_NATS_URL" $values.nats (printf "nats-url-%s" .service)) | nindent 8 }}
        {{- if eq .service "session-store" }}
        {{- include "drover.secretEnv" (list $root "DROVER_DATABASE_URL" $values.postgres "database-url") | nindent 8 }}
        {{- include "drover.secretEnv" (list $root "DROVER_CREDENTIALS_KEY" $values.credentialsKey "credentials-key") | nindent 8 }}
        {{- end }}
        {{- if has .service (list "api" "llm-gateway") }}
        {{- include "drover.secretEnv" (list $root "DROVER_REDIS_URL" $values.redis "redis-url") | nindent 8 }}
        {{- end }}
        {{- if eq .service "api" }}
        {{- include "drover.secretEnv" (list $root "DROVER_API_KEY" $values.apiKey "api-key") | nindent 8 }}
        {{- end }}
        {{- if $hasWorkspaces }}
        - { name: DROVER_WORKSPACES, value: /var/lib/drover/workspaces }
        {{- end }}
        {{- with .pool }}
        - { name: DROVER_POOL, value: {{ quote . }} }
        {{- end }}
        {{- with $values.model }}
        - { name: DROVER_MODEL, value: {{ quote . }} }
        {{- end }}
        {{- with $values.telemetry.otlpEndpoint }}
        - { name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ quote . }} }
        {{- end }}
        {{- range concat $values.env .env }}
        - {{ toJson . }}
        {{- end }}
      {{- $envFrom := .envFrom }}
      {{- if eq .service "llm-gateway" }}
      {{- range compact (list $values.providers.existingSecret (empty $values.providers.keys | ternary "" (printf "%s-providers" $name))) }}
      {{- $envFrom = append $envFrom (dict "secretRef" (dict "name" .)) }}
      {{- end }}
      {{- end }}
      {{- with $envFrom }}
      envFrom: {{ toJson . }}
      {{- end }}
      {{- if not $once }}
      ports: [{ name: http, containerPort: 3080 }]
      startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 1, failureThreshold: 120 }
      readinessProbe: { httpGet: { path: /readyz, port: http }, periodSeconds: 2, timeoutSeconds: 3 }
      livenessProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6 }
      {{- end }}
      {{- if eq .service "api" }}
      # Load balancers go on sending requests for a moment after a pod is told to stop.
      lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
      {{- end }}
      resources: {{ toJson .resources }}
      {{- include "drover.containerSecurity" . | nindent 6 }}
      volumeMounts:
        - { name: config, mountPath: /etc/drover, readOnly: true }
        - { name: tmp, mountPath: /tmp }
        {{- if $hasWorkspaces }}
        - { name: workspaces, mountPath: /var/lib/drover/workspaces }
        {{- end }}
        {{- if $values.nats.credsSecret }}
        - { name: nats-creds, mountPath: /run/secrets/nats-creds, readOnly: true }
        {{- end }}
        {{- if $values.nats.tls.secret }}
        - { name: nats-tls, mountPath: /run/secrets/nats-tls, readOnly: true }
        {{- end }}
        {{- range .volumeMounts }}
        - {{ toJson . }}
        {{- end }}
  volumes:
    - { name: config, configMap: { name: {{ $name }}-config } }
    - { name: tmp, emptyDir: {} }
    {{- if $hasWorkspaces }}
    - name: workspaces
      persistentVolumeClaim: { claimName: {{ $values.workspaces.existingClaim | default (printf "%s-workspaces" $name) }} }
    {{- end }}
    {{- if $values.nats.credsSecret }}
    - name: nats-creds
      secret: { secretName: {{ $values.nats.credsSecret }}, items: [{ key: {{ .service }}.creds, path: user.creds }] }
    {{- end }}
    {{- with $values.nats.tls.secret }}
    - { name: nats-tls, secret: { secretName: {{ . }} } }
    {{- end }}
    {{- range .volumes }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
