{{/* A workload's variables. Takes a list: the root, and the workload. */}}
{{- define "drover.env" -}}
{{- $root := first . }}
{{- $values := $root.Values }}
{{- with last . }}
{{- $nats := dict "existingSecret" $values.nats.existingSecret "secretKey" (replace "SERVICE" .service $values.nats.secretKey) -}}
- { name: DROVER_HOST, value: 0.0.0.0 }
- { name: DROVER_PORT, value: "3080" }
- { name: DROVER_DRAIN_SECONDS, value: {{ .drainSeconds | int | quote }} }
{{ include "drover.secretEnv" (list $root "DROVER_NATS_URL" $nats (printf "nats-url-%s" .service)) }}
{{- if eq .service "session-store" }}
{{ include "drover.secretEnv" (list $root "DROVER_DATABASE_URL" $values.postgres "database-url") }}
{{- $generated := dict "existingSecret" (printf "%s-credentials" (include "drover.name" $root)) "secretKey" "credentials-key" }}
{{- $isGiven := or $values.credentialsKey.existingSecret $values.credentialsKey.value | empty | not }}
{{ include "drover.secretEnv" (list $root "DROVER_CREDENTIALS_KEY" (ternary $values.credentialsKey $generated $isGiven) "credentials-key") }}
{{- end }}
{{- if has .service (list "api" "llm-gateway") }}
{{ include "drover.secretEnv" (list $root "DROVER_REDIS_URL" $values.redis "redis-url") }}
{{- end }}
{{- if eq .service "api" }}
{{ include "drover.secretEnv" (list $root "DROVER_API_KEY" $values.apiKey "api-key") }}
{{- /* Just over the server's keep-alive time, so that no caller's idle connection is cut. */}}
- { name: DROVER_LINGER_SECONDS, value: "75" }
{{- end }}
{{- if has .service (list "api" "tool-executor") }}
- { name: DROVER_WORKSPACES, value: /var/lib/drover/workspaces }
{{ include "drover.objectsEnv" $root }}
{{- end }}
{{- with $values.nats.domain }}
- { name: DROVER_NATS_DOMAIN, value: {{ quote . }} }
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
{{- with $values.proxy }}
{{- if or .url .existingSecret }}
{{ include "drover.secretEnv" (list $root "HTTPS_PROXY" . "proxy-url") }}
{{ include "drover.secretEnv" (list $root "HTTP_PROXY" . "proxy-url") }}
{{- $direct := list "localhost" "127.0.0.1" ".svc" ".cluster.local" (printf "%s-objects" (include "drover.name" $root)) }}
- { name: NO_PROXY, value: {{ concat $direct .noProxy | join "," | quote }} }
{{- end }}
{{- end }}
{{- if or $values.privateCa.configMap $values.privateCa.secret }}
- { name: NODE_EXTRA_CA_CERTS, value: /etc/drover-ca/ca.crt }
{{- end }}
{{- range concat $values.env .env }}
- {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
