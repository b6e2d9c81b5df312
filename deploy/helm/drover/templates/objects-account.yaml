{{- if and (include "drover.objectsAccount" .) (not .Values.objects.serviceAccount.name) -}}
apiVersion: v1
kind: ServiceAccount
{{ include "drover.metadata" (list . "objects") }}
  annotations: {{ toJson .Values.objects.serviceAccount.annotations }}
automountServiceAccountToken: false
{{- end }}
