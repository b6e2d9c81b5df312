{{/* Short enough that a pool's Job, whose name is the longest, stays within 63 characters. */}}
{{- define "drover.name" -}}
{{- $name := contains "drover" .Release.Name | ternary .Release.Name (printf "%s-drover" .Release.Name) -}}
{{- if gt (len $name) 27 }}{{ $name | trunc 21 | trimSuffix "-" }}-{{ $name | sha256sum | trunc 5 }}{{ else }}{{ $name }}{{ end -}}
{{- end }}

{{- define "drover.selector" -}}
app.kubernetes.io/name: drover
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "drover.labels" -}}
{{ include "drover.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The next two take a list: the root, and a component. */}}
{{- define "drover.componentSelector" -}}
{{ include "drover.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "drover.metadata" -}}
metadata:
  name: {{ include "drover.name" (first .) }}-{{ last . }}
  namespace: {{ (first .).Release.Namespace }}
  labels:
    {{- include "drover.labels" (first .) | nindent 4 }}
    app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes a server's values. Returns a non-empty string if the chart deploys that server. */}}
{{- define "drover.isTrial" -}}
{{- if not (or .url .existingSecret .existingClaim) }}true{{ end -}}
{{- end }}

{{/* Takes a list: the root, a variable, values that may have an existingSecret and its secretKey, and the key in the chart's own Secret. */}}
{{- define "drover.secretEnv" -}}
{{- $values := index . 2 -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef:
      {{- if $values.existingSecret }}
      name: {{ quote $values.existingSecret }}
      key: {{ quote $values.secretKey }}
      {{- else }}
      name: {{ include "drover.name" (first .) }}-secrets
      key: {{ last . }}
      {{- end }}
{{- end }}

{{/* Takes a list: the root, and an image's values. */}}
{{- define "drover.image" -}}
{{- with last . -}}
{{ .repository }}:{{ .tag | default (first $).Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}
{{- end -}}
{{- end }}

{{/* Takes a list of two objects. Returns the first with the fields of the second, where a null removes one. */}}
{{- define "drover.override" -}}
{{- $result := first . -}}
{{- range $key, $value := last . -}}
  {{- if kindIs "invalid" $value }}{{ $_ := unset $result $key }}{{ else }}{{ $_ := set $result $key $value }}{{ end -}}
{{- end -}}
{{- toJson $result -}}
{{- end }}

{{- define "drover.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{- define "drover.natsMonitor" -}}
{{- if include "drover.isTrial" .Values.nats -}}
{{ include "drover.name" . }}-nats.{{ .Release.Namespace }}.svc:8222
{{- else -}}
{{ .Values.nats.monitoringEndpoint }}
{{- end -}}
{{- end }}

{{/* Takes a list of settings, of which later ones win. Returns them merged, as JSON. */}}
{{- define "drover.merge" -}}
{{- $merged := dict -}}
{{- range . -}}
  {{- /* A digest belongs to one image. */ -}}
  {{- if and $merged.image .image (or .image.repository .image.tag) }}{{ $_ := unset $merged.image "digest" }}{{ end -}}
  {{- $merged = mergeOverwrite $merged (deepCopy .) -}}
{{- end -}}
{{- toJson $merged -}}
{{- end }}

{{/* Every service and pool with its settings resolved, as JSON, by component. */}}
{{- define "drover.workloads" -}}
{{- if not .Values.sizes }}{{ fail "--reuse-values leaves out this chart's new defaults: use --reset-then-reuse-values" }}{{ end -}}
{{- $values := .Values -}}
{{- $auto := empty (include "drover.isTrial" $values.postgres) | ternary "standard" "trial" -}}
{{- $size := get $values.sizes (eq $values.size "auto" | ternary $auto $values.size) -}}
{{- $image := dict "image" $values.image -}}
{{- $all := dict -}}
{{- range $service, $own := $values.services -}}
  {{- $workload := include "drover.merge" (list $image $size.services $values.defaults $own (dict "service" $service)) | fromJson -}}
  {{- if not (has $workload.autoscaling.mode (list "none" "hpa")) -}}
    {{- fail (printf "services.%s.autoscaling.mode must be none or hpa: only a pool has a queue to scale on" $service) -}}
  {{- end -}}
  {{- $_ := set $all $service $workload -}}
{{- end -}}
{{- range $pool, $own := $values.pools -}}
  {{- $shared := omit $values.defaults "replicas" -}}
  {{- $workload := include "drover.merge" (list $image $size.workers $shared $values.workers $own (dict "service" "tool-executor" "pool" $pool)) | fromJson -}}
  {{- if eq $workload.autoscaling.mode "auto" -}}
    {{- $hasKeda := and ($.Capabilities.APIVersions.Has "keda.sh/v1alpha1") (include "drover.natsMonitor" $) -}}
    {{- $_ := set $workload.autoscaling "mode" (empty $hasKeda | ternary "hpa" "keda") -}}
  {{- end -}}
  {{- $_ := set $all (printf "pool-%s" $pool) $workload -}}
{{- end -}}
{{- with include "drover.oldVolume" . | fromYaml -}}
  {{- $_ := set $all "old-volume" (include "drover.merge" (list $all.api .) | fromJson) -}}
{{- end -}}
{{- toJson $all -}}
{{- end }}
