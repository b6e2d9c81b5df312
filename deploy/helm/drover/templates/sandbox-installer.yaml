{{- range $workload := include "drover.workloads" . | fromJson }}
{{- $plan := include "drover.sandboxPlan" (list $ $workload) | fromJson }}
{{- if $plan.installer }}
{{- $component := print "sandbox-" $workload.pool }}
{{- $id := list $ $component }}
{{- $installer := $workload.sandbox.installer }}
{{- $profile := include "drover.sandboxProfile" $ }}
{{- $appArmor := include "drover.appArmor" (list $ "install" (dict "type" "Unconfined")) | fromJson }}
{{- $metadata := (include "drover.metadata" $id | fromYaml).metadata }}
---
# Prepares the nodes of a pool for the sandbox. Only its init container has any privilege.
apiVersion: apps/v1
kind: DaemonSet
metadata: {{ set $metadata "namespace" ($installer.namespace | default $.Release.Namespace) | toJson }}
spec:
  updateStrategy:
    rollingUpdate: { maxUnavailable: 100% }
  selector:
    matchLabels: {{- include "drover.componentSelector" $id | nindent 6 }}
  template:
    metadata:
      labels: {{ toJson $metadata.labels }}
      {{- with $appArmor.annotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      hostPID: true
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 1
      {{- range $key, $value := pick $workload "nodeSelector" "tolerations" "priorityClassName" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- with ($workload.affinity).nodeAffinity }}
      affinity: { nodeAffinity: {{ toJson . }} }
      {{- end }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      securityContext:
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: install
          image: {{ include "drover.image" (list $ $.Values.image) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [sh, -c, {{ $.Files.Get "files/sandbox/install.sh" | toJson }}]
          env:
            - { name: POD_UID, valueFrom: { fieldRef: { fieldPath: metadata.uid } } }
            - { name: PROFILE, value: {{ $profile }} }
            - { name: SECCOMP, value: {{ $.Files.Get "files/sandbox/seccomp.json" | fromJson | toJson | quote }} }
            {{- if $plan.appArmor }}
            - { name: APPARMOR, value: {{ $.Files.Get "files/sandbox/apparmor.profile" | replace "drover-worker" $profile | toJson }} }
            {{- end }}
            {{- with $plan.emptyProc }}
            - { name: EMPTY_PROC, value: {{ . }} }
            {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: { requests: { cpu: 1m, memory: 8Mi }, limits: { memory: 128Mi } }
          securityContext:
            runAsUser: 0
            runAsGroup: 0
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [SYS_ADMIN, SYS_CHROOT, SYS_PTRACE{{ if $plan.appArmor }}, MAC_ADMIN{{ end }}]
            {{- range $key, $value := merge (pick $installer "seLinuxOptions") $appArmor.securityContext }}
            {{- if $value }}
            {{ $key }}: {{ toJson $value }}
            {{- end }}
            {{- end }}
          volumeMounts: [{ name: marker, mountPath: /marker }]
      containers:
        - name: idle
          image: {{ include "drover.image" (list $ $.Values.image) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [sleep, infinity]
          resources: { requests: { cpu: 1m, memory: 8Mi }, limits: { memory: 32Mi } }
          securityContext:
            runAsNonRoot: true
            # Not the workers' user, whose processes this container could otherwise read.
            runAsUser: 10002
            runAsGroup: 10002
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      volumes: [{ name: marker, emptyDir: { medium: Memory, sizeLimit: 1Mi } }]
{{- end }}
{{- end }}
