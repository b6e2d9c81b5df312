{{- range $component, $workload := include "drover.workloads" . | fromJson }}
{{- $id := list $ $component }}
{{- $target := printf "%s-%s" (include "drover.name" $) $component }}
{{- with $workload.autoscaling }}
{{- if eq .mode "hpa" }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ include "drover.metadata" $id }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $target }} }
  minReplicas: {{ max 1 .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: {{ .cpuPercent }} } }
{{- else if eq .mode "keda" }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "drover.metadata" $id }}
spec:
  scaleTargetRef: { name: {{ $target }} }
  minReplicaCount: {{ .minReplicas }}
  maxReplicaCount: {{ .maxReplicas }}
  pollingInterval: 5
  cooldownPeriod: {{ .cooldownSeconds }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior: { scaleDown: { stabilizationWindowSeconds: {{ min .cooldownSeconds 3600 }} } }
  # The pool gets as many workers as the larger of these asks for.
  triggers:
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: {{ include "drover.natsMonitor" $ | required "KEDA needs nats.monitoringEndpoint, the host:port of NATS's monitor" | quote }}
        account: {{ quote $.Values.nats.account }}
        stream: DROVER_WORK
        consumer: main-tools-{{ $workload.pool }}
        lagThreshold: {{ quote .queuedCallsPerWorker }}
        activationLagThreshold: "0"
    - type: metrics-api
      metadata:
        url: http://{{ include "drover.name" $ }}-scaler.{{ $.Release.Namespace }}.svc/pools/{{ $workload.pool }}
        valueLocation: workers
        targetValue: "1"
{{- $publisher := printf "tools-%s" $workload.pool }}
{{- $pod := include "drover.pod" (dict "root" $ "component" $publisher "workload" $workload "once" true) }}
---
# A pool with zero replicas is callable only after a worker has published its tools. This Job does
# that. Its name changes whenever the tools may have changed, so it runs again.
apiVersion: batch/v1
kind: Job
{{ include "drover.metadata" (list $ (printf "%s-%s" $publisher (sha256sum $pod | trunc 8))) }}
spec:
  template: {{- $pod | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
