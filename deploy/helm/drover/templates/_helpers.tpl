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
{{- if not (or .url .existingSecret) }}true{{ end -}}
{{- end }}

{{/* Takes a list: the root, a variable, the values that may name an existingSecret, and the key. */}}
{{- define "drover.secretEnv" -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef:
      name: {{ (index . 2).existingSecret | default (printf "%s-secrets" (include "drover.name" (first .))) }}
      key: {{ last . }}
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

{{/* Every service and pool with its settings resolved, as JSON, by component. */}}
{{- define "drover.workloads" -}}
{{- $all := dict -}}
{{- range $service, $own := .Values.services -}}
  {{- $workload := mergeOverwrite (deepCopy $.Values.defaults) (deepCopy $own) (dict "service" $service) -}}
  {{- if not (has $workload.autoscaling.mode (list "none" "hpa")) -}}
    {{- fail (printf "services.%s.autoscaling.mode must be none or hpa: only a pool has a queue to scale on" $service) -}}
  {{- end -}}
  {{- $_ := set $all $service $workload -}}
{{- end -}}
{{- range $pool, $own := .Values.pools -}}
  {{- $workload := mergeOverwrite (deepCopy $.Values.defaults) (deepCopy $.Values.workers) (deepCopy $own) (dict "service" "tool-executor" "pool" $pool) -}}
  {{- if eq $workload.autoscaling.mode "auto" -}}
    {{- $hasKeda := and ($.Capabilities.APIVersions.Has "keda.sh/v1alpha1") (include "drover.natsMonitor" $) -}}
    {{- $_ := set $workload.autoscaling "mode" (empty $hasKeda | ternary "hpa" "keda") -}}
  {{- end -}}
  {{- $_ := set $all (printf "pool-%s" $pool) $workload -}}
{{- end -}}
{{- toJson $all -}}
{{- end }}
