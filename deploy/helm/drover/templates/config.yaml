{{- $bus := dict }}
{{- if .Values.nats.credsSecret }}{{ $_ := set $bus "credsFile" "/run/secrets/nats-creds/user.creds" }}{{ end }}
{{- if .Values.nats.tls.secret }}
{{- $client := dict "certFile" "/run/secrets/nats-tls/tls.crt" "keyFile" "/run/secrets/nats-tls/tls.key" }}
{{- $_ := set $bus "tls" (merge (dict "caFile" "/run/secrets/nats-tls/ca.crt") (ternary $client dict .Values.nats.tls.clientCertificate)) }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
{{ include "drover.metadata" (list . "config") }}
data:
  chart.patch.yml: |
    - { id: bus, config: {{ toJson $bus }} }
    # A worker whose sandbox does not work stays unready, and says why on /readyz.
    - { id: sandbox, config: { required: true } }
  old-volume.patch.yml: |
    - { id: old-volume, config: { isHere: true } }
  values.patch.yml: {{ toYaml .Values.patch | quote }}
  {{- range $file, $source := .Values.plugins }}
  {{ quote $file }}: {{ toJson $source }}
  {{- end }}
