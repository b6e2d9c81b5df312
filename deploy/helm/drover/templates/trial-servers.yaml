{{- /* One replica of each server that the values do not name. None is replicated or backed up. */}}
{{- range $server, $ports := dict "nats" (dict "client" 4222 "monitor" 8222) "postgres" (dict "client" 5432) "redis" (dict "client" 6379) "objects" (dict "client" 8333) }}
{{- $values := get $.Values $server }}
{{- if include "drover.isTrial" $values }}
{{- $id := list $ $server }}
{{- $name := printf "%s-%s" (include "drover.name" $) $server }}
{{- $natsFiles := ($.Files.Glob "files/nats-*.conf").AsConfig }}
{{- if eq $server "nats" }}
---
apiVersion: v1
kind: ConfigMap
{{ include "drover.metadata" $id }}
data: {{- $natsFiles | nindent 2 }}
{{- end }}
---
apiVersion: v1
kind: Service
{{ include "drover.metadata" $id }}
spec:
  selector: {{- include "drover.componentSelector" $id | nindent 4 }}
  ports:
    {{- range $port, $number := $ports }}
    - { name: {{ $port }}, port: {{ $number }} }
    {{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "drover.metadata" $id }}
spec:
  serviceName: {{ $name }}
  selector:
    matchLabels: {{- include "drover.componentSelector" $id | nindent 6 }}
  template:
    metadata:
      labels: {{- include "drover.componentSelector" $id | nindent 8 }}
      {{- if eq $server "nats" }}
      annotations:
        checksum/config: {{ sha256sum $natsFiles }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- range $key, $value := pick $.Values.trialServers "nodeSelector" "tolerations" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $server }}
          image: {{ quote $values.trial.image }}
          ports:
            {{- range $port, $number := $ports }}
            - { name: {{ $port }}, containerPort: {{ $number }} }
            {{- end }}
          readinessProbe: { tcpSocket: { port: client }, periodSeconds: 1 }
          resources: {{ toJson $.Values.trialServers.resources }}
          {{- include "drover.containerSecurity" . | nindent 10 }}
          {{- if eq $server "nats" }}
          args: [nats-server, --config, /etc/drover/nats-server.conf, --store_dir, /data, --http_port, "8222"]
          env:
            {{- range list "session-store" "agent-loop" "llm-gateway" "tool-executor" "api" }}
            {{- $variable := printf "NATS_%s_PASSWORD" (replace "-" "_" . | upper) }}
            {{- include "drover.secretEnv" (list $ $variable $values (printf "nats-password-%s" .)) | nindent 12 }}
            {{- end }}
          volumeMounts: [{ name: data, mountPath: /data }, { name: config, mountPath: /etc/drover }]
      volumes: [{ name: config, configMap: { name: {{ $name }} } }]
          {{- else if eq $server "postgres" }}
          env:
            - { name: POSTGRES_USER, value: drover }
            - { name: PGDATA, value: /data/postgres }
            {{- include "drover.secretEnv" (list $ "POSTGRES_PASSWORD" $values "postgres-password") | nindent 12 }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: scratch, mountPath: /var/run/postgresql, subPath: run }
            - { name: scratch, mountPath: /tmp, subPath: tmp }
      volumes: [{ name: scratch, emptyDir: {} }]
          {{- else if eq $server "objects" }}
          # Only the S3 gateway checks keys, so the other parts listen on loopback. The first write makes the bucket.
          command: [weed, server, -dir=/data, -ip=127.0.0.1, -ip.bind=127.0.0.1, -s3, -s3.ip.bind=0.0.0.0, -s3.port.iceberg=0, -s3.iam=false,
            -master.telemetry=false, -master.volumeSizeLimitMB=256, -volume.max=0, -volume.preStopSeconds=0]
          env: {{- include "drover.trialObjectsKeys" $ | nindent 12 }}
            - { name: WEED_GRPC_CA, value: /run/secrets/grpc/ca.crt }
            - { name: WEED_GRPC_S3_CERT, value: /run/secrets/grpc/tls.crt }
            - { name: WEED_GRPC_S3_KEY, value: /run/secrets/grpc/tls.key }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: scratch, mountPath: /tmp }
            - { name: grpc, mountPath: /run/secrets/grpc }
      volumes: [{ name: scratch, emptyDir: {} }, { name: grpc, secret: { secretName: {{ $name }}-grpc } }]
          {{- else }}
          args: [redis-server, --save, "", --requirepass, $(REDIS_PASSWORD)]
          env: {{- include "drover.secretEnv" (list $ "REDIS_PASSWORD" $values "redis-password") | nindent 12 }}
          {{- end }}
  {{- with $values.trial.storage }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: {{ quote . }} } }
        {{- with $.Values.trialServers.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
  {{- end }}
{{- end }}
{{- end }}
