{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy -}}
# Services communicate only through NATS, so only a metrics scraper needs to connect to them.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "drover.metadata" (list . "services") }}
spec:
  podSelector:
    matchLabels: {{- include "drover.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress: [{ from: {{ toJson $policy.metricsFrom }}, ports: [{ port: 3080 }] }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "drover.metadata" (list . "api") }}
spec:
  podSelector:
    matchLabels: {{- include "drover.componentSelector" (list . "api") | nindent 6 }}
  policyTypes: [Ingress]
  ingress: [{ from: {{ toJson $policy.apiFrom }}, ports: [{ port: 3080 }] }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "drover.metadata" (list . "workers") }}
spec:
  podSelector:
    matchLabels:
      {{- include "drover.selector" . | nindent 6 }}
      drover/service: tool-executor
  policyTypes: [Egress]
  egress:
    {{- $private := list "10.0.0.0/8" "100.64.0.0/10" "169.254.0.0/16" "172.16.0.0/12" "192.168.0.0/16" }}
    - to:
        - namespaceSelector: {}
        {{- range append $private "fc00::/7" }}
        - ipBlock: { cidr: {{ quote . }} }
        {{- end }}
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }, { port: {{ .Values.nats.port }} }]
    {{- if include "drover.isTrial" .Values.objects }}
    - to:
        - podSelector:
            matchLabels: {{- include "drover.componentSelector" (list . "objects") | nindent 14 }}
      ports: [{ port: 8333 }]
    {{- end }}
    {{- if $policy.workerPublicEgress }}
    - to:
        - ipBlock: { cidr: 0.0.0.0/0, except: {{ toJson $private }} }
        - ipBlock: { cidr: "2000::/3" }
    {{- end }}
    {{- range $policy.workerEgress }}
    - {{ toJson . }}
    {{- end }}
{{- $clients := dict "nats" "session-store, agent-loop, llm-gateway, tool-executor, api" "postgres" "session-store" "redis" "llm-gateway, api" "objects" "tool-executor, api" }}
{{- range $server, $services := $clients }}
{{- if include "drover.isTrial" (get $.Values $server) }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "drover.metadata" (list $ $server) }}
spec:
  podSelector:
    matchLabels: {{- include "drover.componentSelector" (list $ $server) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "drover.selector" $ | nindent 14 }}
            matchExpressions: [{ key: drover/service, operator: In, values: [{{ $services }}] }]
      ports: [{ port: client }]
    {{- if eq $server "nats" }}
    - { from: {{ toJson $policy.kedaFrom }}, ports: [{ port: monitor }] }
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
