{{/* The pod of a service or a pool. With `once`, a worker that stops as soon as it has published its tools. */}}
{{- define "drover.pod" -}}
{{- $root := .root }}
{{- $values := $root.Values }}
{{- $name := include "drover.name" $root }}
{{- $component := .component }}
{{- $once := .once }}
{{- with .workload }}
{{- $sandbox := include "drover.sandbox" (list $root .) | fromJson }}
{{- $hasWorkspaces := has .service (list "api" "tool-executor") }}
{{- /* A pod cannot mount one claim as two volumes. */}}
{{- $objectsClaim := $hasWorkspaces | ternary $values.objects.existingClaim "" }}
{{- $objectsVolume := eq $objectsClaim (.oldClaim | default "") | ternary "workspaces" "objects" -}}
metadata:
  labels:
    {{- include "drover.labels" $root | nindent 4 }}
    app.kubernetes.io/component: {{ $component }}
    drover/service: {{ .service }}
    drover/format: "2"
    {{- range $key, $value := .podLabels }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
  annotations:
    checksum/config: {{ include (print $root.Template.BasePath "/config.yaml") $root | sha256sum }}
    checksum/secrets: {{ list $values.providers $values.apiKey $values.credentialsKey $values.nats.url $values.postgres.url $values.redis.url $values.proxy.url | toJson | sha256sum }}
    {{- range $key, $value := merge (dict) .podAnnotations ($sandbox.annotations | default dict) }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
spec:
  {{- if $once }}
  restartPolicy: OnFailure
  {{- end }}
  {{- with $sandbox.spec }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  automountServiceAccountToken: false
  enableServiceLinks: false
  terminationGracePeriodSeconds: {{ add .drainSeconds 15 }}
  {{- with .serviceAccountName | default ($hasWorkspaces | ternary (include "drover.objectsAccount" $root) "") }}
  serviceAccountName: {{ quote . }}
  {{- end }}
  {{- range $key, $value := pick . "runtimeClassName" "priorityClassName" "nodeSelector" "tolerations" "affinity" "hostAliases" "dnsConfig" }}
  {{- if $value }}
  {{ $key }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
  {{- with .image.pullSecrets }}
  imagePullSecrets: {{ toJson . }}
  {{- end }}
  {{- $security := dict "runAsNonRoot" true "runAsUser" 10001 "runAsGroup" 10001 "fsGroup" 10001 "fsGroupChangePolicy" "OnRootMismatch" "seccompProfile" .seccompProfile }}
  {{- if and .appArmorProfile (semverCompare ">=1.30.0-0" $root.Capabilities.KubeVersion.Version) }}
  {{- $_ := set $security "appArmorProfile" .appArmorProfile }}
  {{- end }}
  securityContext: {{ include "drover.override" (list $security .podSecurityContext) }}
  topologySpreadConstraints:
    {{- range .topologySpreadConstraints }}
    - {{ toJson . }}
    {{- else }}
    {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
    - topologyKey: {{ . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "drover.componentSelector" (list $root $component) | nindent 10 }}
    {{- end }}
    {{- end }}
  {{- $initContainers := .initContainers }}
  {{- /* An ordinary container that goes on running would keep a Job from ending. */}}
  {{- range $once | empty | ternary list .sidecars }}
  {{- $initContainers = append $initContainers (merge (dict "restartPolicy" "Always") .) }}
  {{- end }}
  {{- with $initContainers }}
  initContainers: {{ toJson . }}
  {{- end }}
  containers:
    - name: {{ .service }}
      image: {{ include "drover.image" (list $root .image) | quote }}
      imagePullPolicy: {{ .image.pullPolicy }}
      {{- if $once }}
      command:
        - sh
        - -c
        # Kubernetes turns $$$$ into $$, the shell's pid, which `exec` passes on.
        - (until curl -sf --noproxy '*' "http://127.0.0.1:$DROVER_PORT/readyz"; do sleep 1; done; kill $$$$) & exec drover "$@"
        - publish
      {{- end }}
      args: [serve, {{ .service }}, --patch, /etc/drover/chart.patch.yml, --patch, /etc/drover/values.patch.yml
        {{- if .oldClaim }}, --patch, /etc/drover/old-volume.patch.yml{{ end }}]
      env: {{- include "drover.env" (list $root .) | nindent 8 }}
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
      {{- $confinement := merge (include "drover.containerSecurity" . | fromYaml).securityContext ($sandbox.securityContext | default dict) }}
      securityContext: {{ include "drover.override" (list $confinement .securityContext) }}
      volumeMounts:
        - { name: config, mountPath: /etc/drover, readOnly: true }
        - { name: tmp, mountPath: /tmp }
        {{- if $hasWorkspaces }}
        - { name: workspaces, mountPath: /var/lib/drover/workspaces }
        {{- end }}
        {{- if $objectsClaim }}
        - { name: {{ $objectsVolume }}, mountPath: /var/lib/drover/objects }
        {{- end }}
        {{- if or $values.privateCa.configMap $values.privateCa.secret }}
        - { name: private-ca, mountPath: /etc/drover-ca, readOnly: true }
        {{- end }}
        {{- if $values.nats.credsSecret }}
        - { name: nats-creds, mountPath: /run/secrets/nats-creds, readOnly: true }
        {{- end }}
        {{- if $values.nats.tls.secret }}
        - { name: nats-tls, mountPath: /run/secrets/nats-tls, readOnly: true }
        {{- end }}
        {{- range concat .volumeMounts ($sandbox.volumeMounts | default list) }}
        - {{ toJson . }}
        {{- end }}
    {{- range $once | empty | ternary .sidecars list }}
    - {{ toJson . }}
    {{- end }}
  volumes:
    - { name: config, configMap: { name: {{ $name }}-config } }
    - { name: tmp, emptyDir: {} }
    {{- if .oldClaim }}
    - { name: workspaces, persistentVolumeClaim: { claimName: {{ quote .oldClaim }} } }
    {{- else if $hasWorkspaces }}
    - {{ merge (dict "name" "workspaces") (.cache | default (dict "emptyDir" dict)) | toJson }}
    {{- end }}
    {{- if and $objectsClaim (eq $objectsVolume "objects") }}
    - { name: objects, persistentVolumeClaim: { claimName: {{ quote $objectsClaim }} } }
    {{- end }}
    {{- with $values.privateCa }}
    {{- if .configMap }}
    - { name: private-ca, configMap: { name: {{ quote .configMap }}, items: [{ key: {{ quote .key }}, path: ca.crt }] } }
    {{- else if .secret }}
    - { name: private-ca, secret: { secretName: {{ quote .secret }}, items: [{ key: {{ quote .key }}, path: ca.crt }] } }
    {{- end }}
    {{- end }}
    {{- if $values.nats.credsSecret }}
    - name: nats-creds
      secret: { secretName: {{ $values.nats.credsSecret }}, items: [{ key: {{ .service }}.creds, path: user.creds }] }
    {{- end }}
    {{- with $values.nats.tls.secret }}
    - { name: nats-tls, secret: { secretName: {{ . }} } }
    {{- end }}
    {{- range concat .volumes ($sandbox.volumes | default list) }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
