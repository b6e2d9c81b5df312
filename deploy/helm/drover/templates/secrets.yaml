{{- $name := include "drover.name" . }}
{{- $services := list "session-store" "agent-loop" "llm-gateway" "tool-executor" "api" }}
{{- /* Keep the secrets that an earlier install generated. NATS reads a password that starts with a digit as a number. */}}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace (printf "%s-secrets" $name)).data | default dict }}
{{- $generated := dict }}
{{- range concat (list "api-key" "credentials-key" "postgres-password" "redis-password" "objects-password") $services }}
{{- $key := has . $services | ternary (printf "nats-password-%s" .) . }}
{{- $_ := set $generated $key (get $earlier $key | b64dec | default (printf "p%s" (randAlphaNum 40))) }}
{{- end }}

{{- $data := dict }}
{{- if not .Values.apiKey.existingSecret }}
{{- $_ := set $data "api-key" (.Values.apiKey.value | default (get $generated "api-key")) }}
{{- end }}
{{- if not .Values.credentialsKey.existingSecret }}
{{- $_ := set $data "credentials-key" (.Values.credentialsKey.value | default (get $generated "credentials-key")) }}
{{- end }}
{{- range $service := $services }}
{{- $password := get $generated (printf "nats-password-%s" $service) }}
{{- if include "drover.isTrial" $.Values.nats }}
{{- $_ := set $data (printf "nats-password-%s" $service) $password }}
{{- $_ := set $data (printf "nats-url-%s" $service) (printf "nats://%s:%s@%s-nats:4222" $service $password $name) }}
{{- else }}
{{- $_ := set $data (printf "nats-url-%s" $service) $.Values.nats.url }}
{{- end }}
{{- end }}
{{- if include "drover.isTrial" .Values.postgres }}
{{- $_ := set $data "postgres-password" (get $generated "postgres-password") }}
{{- $_ := set $data "database-url" (printf "postgres://drover:%s@%s-postgres:5432/drover" (get $data "postgres-password") $name) }}
{{- else }}
{{- $_ := set $data "database-url" .Values.postgres.url }}
{{- end }}
{{- if include "drover.isTrial" .Values.redis }}
{{- $_ := set $data "redis-password" (get $generated "redis-password") }}
{{- $_ := set $data "redis-url" (printf "redis://:%s@%s-redis:6379" (get $data "redis-password") $name) }}
{{- else }}
{{- $_ := set $data "redis-url" .Values.redis.url }}
{{- end }}
{{- if include "drover.isTrial" .Values.objects }}
{{- $_ := set $data "objects-password" (get $generated "objects-password") }}
{{- end }}
{{- $_ := set $data "proxy-url" .Values.proxy.url -}}
apiVersion: v1
kind: Secret
{{ include "drover.metadata" (list . "secrets") }}
  annotations:
    # The trial database's volume outlives the release, and is useless without its password.
    helm.sh/resource-policy: keep
data:
  {{- range $key, $value := $data }}
  {{- if $value }}
  {{ $key }}: {{ b64enc $value | quote }}
  {{- end }}
  {{- end }}
{{- with .Values.providers.keys }}
---
apiVersion: v1
kind: Secret
{{ include "drover.metadata" (list $ "providers") }}
data:
  {{- range $key, $value := . }}
  {{ $key }}: {{ b64enc $value | quote }}
  {{- end }}
{{- end }}
