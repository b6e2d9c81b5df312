{{- /* Serves KEDA the work that each pool's workers have taken, and marks those that have jobs. */}}
{{- $selectors := dict }}
{{- range $component, $workload := include "drover.workloads" . | fromJson }}
{{- if eq $workload.autoscaling.mode "keda" }}
{{- $_ := set $selectors (print "/pools/" $workload.pool) (printf "app.kubernetes.io/instance=%s,app.kubernetes.io/component=%s" $.Release.Name $component) }}
{{- end }}
{{- end }}
{{- if $selectors }}
{{- $id := list . "scaler" }}
{{- $name := print (include "drover.name" .) "-scaler" }}
{{- $source := .Files.Get "files/scaler.ts" }}
{{- $defaults := .Values.defaults -}}
apiVersion: v1
kind: ConfigMap
{{ include "drover.metadata" $id }}
data:
  scaler.ts: {{ toJson $source }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "drover.metadata" $id }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "drover.metadata" $id }}
rules: [{ apiGroups: [""], resources: [pods], verbs: [list, patch] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "drover.metadata" $id }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }} }
subjects: [{ kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }} }]
---
apiVersion: v1
kind: Service
{{ include "drover.metadata" $id }}
spec:
  selector: {{- include "drover.componentSelector" $id | nindent 4 }}
  ports: [{ port: 80, targetPort: scaler }]
---
apiVersion: apps/v1
kind: Deployment
{{ include "drover.metadata" $id }}
spec:
  selector:
    matchLabels: {{- include "drover.componentSelector" $id | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "drover.componentSelector" $id | fromYaml) $defaults.podLabels | toJson }}
      annotations: {{ merge (dict "checksum/source" (sha256sum $source)) $defaults.podAnnotations | toJson }}
    spec:
      serviceAccountName: {{ $name }}
      enableServiceLinks: false
      {{- range $key, $value := pick $defaults "priorityClassName" "nodeSelector" "tolerations" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- $security := dict "runAsNonRoot" true "runAsUser" 10001 "seccompProfile" $defaults.seccompProfile }}
      securityContext: {{ include "drover.override" (list $security $defaults.podSecurityContext) }}
      containers:
        - name: scaler
          image: {{ include "drover.image" (list . .Values.image) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [tini, --, node, /etc/drover/scaler.ts]
          env:
            - { name: NAMESPACE, value: {{ quote .Release.Namespace }} }
            - { name: POOLS, value: {{ toJson $selectors | quote }} }
            - { name: NODE_EXTRA_CA_CERTS, value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt }
          ports: [{ name: scaler, containerPort: 8080 }]
          readinessProbe: { tcpSocket: { port: scaler }, periodSeconds: 2 }
          resources: { requests: { cpu: 10m, memory: 96Mi }, limits: { memory: 512Mi } }
          {{- include "drover.containerSecurity" . | nindent 10 }}
          volumeMounts: [{ name: source, mountPath: /etc/drover, readOnly: true }]
      volumes: [{ name: source, configMap: { name: {{ $name }} } }]
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "drover.metadata" $id }}
spec:
  podSelector:
    matchLabels: {{- include "drover.componentSelector" $id | nindent 6 }}
  policyTypes: [Ingress]
  ingress: [{ from: {{ toJson .Values.networkPolicy.kedaFrom }}, ports: [{ port: scaler }] }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "drover.metadata" (list . "scaler-to-workers") }}
spec:
  podSelector:
    matchLabels:
      {{- include "drover.selector" . | nindent 6 }}
      drover/service: tool-executor
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "drover.componentSelector" $id | nindent 14 }}
      ports: [{ port: http }]
{{- end }}
{{- end }}
