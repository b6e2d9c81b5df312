{{- range $workload := include "drover.workloads" . | fromJson }}
{{- if $workload.sandbox }}
{{- $component := print "test-" $workload.pool }}
{{- $pod := include "drover.pod" (dict "root" $ "component" $component "workload" $workload) | fromYaml }}
{{- $worker := omit (first $pod.spec.containers) "ports" "startupProbe" "readinessProbe" "livenessProbe" "lifecycle" }}
{{- $doctor := merge (dict "args" (prepend (rest $worker.args) "doctor") "terminationMessagePolicy" "FallbackToLogsOnError") $worker }}
{{- $hook := dict "annotations" (dict "helm.sh/hook" "test") }}
---
# A pod like the pool's workers, which runs `drover doctor`. That runs a command in the sandbox.
apiVersion: v1
kind: Pod
metadata: {{ merge $hook $pod.metadata (include "drover.metadata" (list $ $component) | fromYaml).metadata | toJson }}
spec: {{ merge (dict "restartPolicy" "Never" "activeDeadlineSeconds" 240 "containers" (list $doctor)) $pod.spec | toJson }}
{{- end }}
{{- end }}
