apiVersion: v1
kind: Service
{{ include "drover.metadata" (list . "api") }}
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  {{- with .Values.service.loadBalancerSourceRanges }}
  loadBalancerSourceRanges: {{ toJson . }}
  {{- end }}
  selector: {{- include "drover.componentSelector" (list . "api") | nindent 4 }}
  ports: [{ name: http, port: {{ .Values.service.port }}, targetPort: http }]
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "drover.metadata" (list $ "api") }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls: [{ hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }} }]
  {{- end }}
  rules:
    - host: {{ required "ingress.host is needed with ingress.enabled" .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ include "drover.name" $ }}-api, port: { name: http } } }
{{- end }}
{{- end }}
