{{- with .Values.workspaces }}
{{- if not .existingClaim -}}
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "drover.metadata" (list $ "workspaces") }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ .accessMode }}]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources: { requests: { storage: {{ quote .size }} } }
{{- end }}
{{- end }}
