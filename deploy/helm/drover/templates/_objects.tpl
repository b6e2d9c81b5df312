{{/* The variables that name the object store. */}}
{{- define "drover.objectsEnv" -}}
{{- $root := . -}}
{{- with .Values.objects -}}
{{- if and .url .existingClaim }}{{ fail "set objects.url or objects.existingClaim, not both" }}{{ end -}}
{{- if and (not .url) (or .region .endpoint .existingSecret) }}{{ fail "objects.url must name the bucket, as s3://bucket/prefix" }}{{ end -}}
{{- if .existingClaim -}}
- { name: DROVER_OBJECTS_URL, value: "file:///var/lib/drover/objects/.objects" }
{{- else if .url -}}
- { name: DROVER_OBJECTS_URL, value: {{ quote .url }} }
{{- with .region }}
- { name: AWS_REGION, value: {{ quote . }} }
{{- end }}
{{- with .endpoint }}
- { name: AWS_ENDPOINT_URL_S3, value: {{ quote . }} }
{{- end }}
{{- with .existingSecret }}
{{- $keys := $root.Values.objects.secretKeys }}
- { name: AWS_ACCESS_KEY_ID, valueFrom: { secretKeyRef: { name: {{ quote . }}, key: {{ quote $keys.accessKeyId }} } } }
- { name: AWS_SECRET_ACCESS_KEY, valueFrom: { secretKeyRef: { name: {{ quote . }}, key: {{ quote $keys.secretAccessKey }} } } }
{{- end }}
{{- else -}}
- { name: DROVER_OBJECTS_URL, value: "s3://drover" }
- { name: AWS_ENDPOINT_URL_S3, value: "http://{{ include "drover.name" $root }}-objects:8333" }
{{ include "drover.trialObjectsKeys" $root }}
{{- end -}}
{{- end -}}
{{- end }}

{{- define "drover.trialObjectsKeys" -}}
- { name: AWS_ACCESS_KEY_ID, value: drover }
{{ include "drover.secretEnv" (list . "AWS_SECRET_ACCESS_KEY" dict "objects-password") }}
{{- end }}

{{/* The ServiceAccount of `api` and the workers, if the bucket is reached by a role. */}}
{{- define "drover.objectsAccount" -}}
{{- with .Values.objects -}}
{{- if .serviceAccount.name }}{{ .serviceAccount.name }}
{{- else if and .url (not .existingSecret) }}{{ include "drover.name" $ }}-objects
{{- end -}}
{{- end -}}
{{- end }}

{{/* The claim of the shared volume that an earlier install kept its workspaces on, if there is one. */}}
{{- define "drover.oldClaim" -}}
{{- $made := (lookup "v1" "PersistentVolumeClaim" .Release.Namespace (printf "%s-workspaces" (include "drover.name" .))).metadata -}}
{{- if .Values.workspaces.existingClaim }}{{ .Values.workspaces.existingClaim }}
{{- else if and $made (not $made.deletionTimestamp) }}{{ $made.name }}
{{- end -}}
{{- end }}

{{/*
How `old-volume` differs from `api`, as YAML. It serves no caller, and reads the old claim for session-store. It alone
mounts that claim, so that a ReadWriteOnce one ties no other pod to a node.
*/}}
{{- define "drover.oldVolume" -}}
{{- with include "drover.oldClaim" . -}}
{{- include "drover.refuseToLeaveObjects" (list $ .) -}}
oldClaim: {{ quote . }}
replicas: 1
autoscaling: { mode: none }
affinity:
  podAffinity:
    # Beside the old pods, which still have the volume attached. Only they lack drover/format.
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels: {{- include "drover.selector" $ | nindent 14 }}
            matchExpressions:
              - { key: drover/service, operator: In, values: [api, tool-executor] }
              - { key: drover/format, operator: DoesNotExist }
{{- end -}}
{{- end }}

{{/*
Takes a list: the root, and the old claim. An install of format 2 with no DROVER_OBJECTS_URL has its object store on that
claim, and nothing would copy it. Its session-store has DROVER_CREDENTIALS_KEY, which format 1 did not know.
*/}}
{{- define "drover.refuseToLeaveObjects" -}}
{{- $root := first . -}}
{{- $running := dict -}}
{{- range list "session-store" "api" -}}
  {{- with lookup "apps/v1" "Deployment" $root.Release.Namespace (printf "%s-%s" (include "drover.name" $root) .) -}}
    {{- range (first .spec.template.spec.containers).env }}{{ $_ := set $running .name true }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- if and $running.DROVER_CREDENTIALS_KEY (not $running.DROVER_OBJECTS_URL) (include "drover.isTrial" $root.Values.objects) -}}
  {{- fail (printf "this install keeps its object store on the claim %[1]s. To go on using it, set objects.existingClaim=%[1]s. To move it to a bucket, see docs/upgrading.md" (last .)) -}}
{{- end -}}
{{- end }}
