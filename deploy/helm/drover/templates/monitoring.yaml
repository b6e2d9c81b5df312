{{- if .Values.telemetry.serviceMonitor.enabled -}}
apiVersion: v1
kind: Service
{{ include "drover.metadata" (list . "metrics") }}
spec:
  clusterIP: None
  # Scrape unready pods too, because their metrics explain the problem.
  publishNotReadyAddresses: true
  selector: {{- include "drover.selector" . | nindent 4 }}
  ports: [{ name: http, port: 3080, targetPort: http }]
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "drover.metadata" (list . "metrics") }}
    {{- range $key, $value := .Values.telemetry.serviceMonitor.labels }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "drover.componentSelector" (list . "metrics") | nindent 6 }}
  endpoints: [{ port: http, path: /metrics, honorLabels: true }]
{{- end }}
