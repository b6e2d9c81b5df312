{{- $name := include "drover.name" . }}
{{- $services := list "session-store" "agent-loop" "llm-gateway" "tool-executor" "api" }}
{{- /* Keep the secrets that an earlier install generated. NATS reads a password that starts with a digit as a number. */}}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace (printf "%s-secrets" $name)).data | default dict }}
{{- $generated := dict }}
{{- range concat (list "api-key" "postgres-password" "redis-password" "objects-password") $services }}
{{- $key := has . $services | ternary (printf "nats-password-%s" .) . }}
{{- $_ := set $generated $key (get $earlier $key | b64dec | default (printf "p%s" (randAlphaNum 40))) }}
{{- end }}

{{- $data := dict }}
{{- if not .Values.apiKey.existingSecret }}
{{- $_ := set $data "api-key" (.Values.apiKey.value | default (get $generated "api-key")) }}
{{- end }}
{{- if not .Values.credentialsKey.existingSecret }}
{{- $_ := set $data "credentials-key" .Values.credentialsKey.value }}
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
{{- if not (or .Values.credentialsKey.existingSecret .Values.credentialsKey.value) }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (printf "%s-credentials" $name)).data | default dict }}
---
apiVersion: v1
kind: Secret
{{ include "drover.metadata" (list . "credentials") }}
  annotations:
    helm.sh/resource-policy: keep
# `helm template` makes a new key each time. Applying that must fail, or no stored credential could be read again.
immutable: true
data:
  credentials-key: {{ get $kept "credentials-key" | default (randAlphaNum 40 | b64enc) | quote }}
{{- end }}
{{- if include "drover.isTrial" .Values.objects }}
{{- $authority := genCA "objects" 3650 }}
{{- $server := genSignedCert "objects" nil nil 3650 $authority }}
---
# SeaweedFS opens a gRPC port beside S3's, on which anyone could add an admin. With these, the port
# asks for a client's certificate, which nobody can make: the authority's key is thrown away.
apiVersion: v1
kind: Secret
{{ include "drover.metadata" (list . "objects-grpc") }}
data:
  ca.crt: {{ b64enc $authority.Cert }}
  tls.crt: {{ b64enc $server.Cert }}
  tls.key: {{ b64enc $server.Key }}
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
