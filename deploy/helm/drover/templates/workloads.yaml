{{- range $component, $workload := include "drover.workloads" . | fromJson }}
{{- $id := list $ $component }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "drover.metadata" $id }}
  {{- with $workload.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- if eq $workload.autoscaling.mode "none" }}
  replicas: {{ $workload.replicas }}
  {{- end }}
  strategy:
    {{- if $workload.oldClaim }}
    type: Recreate # a second pod might not be able to attach the volume
    {{- else }}
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
    {{- end }}
  selector:
    matchLabels: {{- include "drover.componentSelector" $id | nindent 6 }}
  template: {{- include "drover.pod" (dict "root" $ "component" $component "workload" $workload) | nindent 4 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "drover.metadata" $id }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "drover.componentSelector" $id | nindent 6 }}
{{- end }}
