{{/* The name of both profiles on a node. It changes with them, so that each release finds its own. */}}
{{- define "drover.sandboxProfile" -}}
drover-worker-{{ print (.Files.Get "files/sandbox/seccomp.json") (.Files.Get "files/sandbox/apparmor.profile") | sha256sum | trunc 8 }}
{{- end }}

{{/*
The next three take a list: the root, and a workload.

What all of a pool's nodes have in common, as JSON. It is nothing if the nodes cannot be seen, as
under `helm template`.
*/}}
{{- define "drover.sandboxNodes" -}}
{{- $pool := last . -}}
{{- $all := dict -}}
{{- range $node := (lookup "v1" "Node" "" "").items -}}
  {{- $isSelected := true -}}
  {{- range $label, $value := $pool.nodeSelector -}}
    {{- $isSelected = and $isSelected (eq (dig "metadata" "labels" $label "" $node) (toString $value)) -}}
  {{- end -}}
  {{- if $isSelected -}}
    {{- range $feature, $has := include "drover.sandboxNode" $node.status | fromJson -}}
      {{- $_ := set $all $feature (and $has (dig $feature true $all)) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $all -}}
{{- end }}

{{/* A pool's `sandbox` with each `auto` decided, as JSON. It is empty if the workload has no sandbox. */}}
{{- define "drover.sandboxPlan" -}}
{{- $root := first . -}}
{{- $pool := last . -}}
{{- $plan := dict -}}
{{- if dig "sandbox" "enabled" false $pool -}}
  {{- $asked := dict "userNamespace" $pool.sandbox.userNamespace "appArmor" $pool.sandbox.appArmor "installer" $pool.sandbox.installer.enabled -}}
  {{- $nodes := dict -}}
  {{- if or (kindIs "string" $asked.userNamespace) (kindIs "string" $asked.appArmor) -}}
    {{- $nodes = include "drover.sandboxNodes" . | fromJson -}}
  {{- end -}}
  {{- /* A pod in a user namespace cannot mount NFS. */ -}}
  {{- $mayUseNfs := ($root.Values.objects).existingClaim -}}
  {{- range append $pool.volumes ($pool.cache | default dict) }}{{ $mayUseNfs = or $mayUseNfs .nfs .persistentVolumeClaim .csi }}{{ end -}}
  {{- $auto := dict
    "userNamespace" (and $nodes.userNamespace (not $mayUseNfs) (not $pool.runtimeClassName))
    "appArmor" (and $nodes.appArmor (not $pool.appArmorProfile))
    "installer" (not (or $pool.runtimeClassName (eq $pool.seccompProfile.type "Localhost"))) -}}
  {{- range $key, $value := $asked -}}
    {{- $_ := set $plan $key (kindIs "string" $value | ternary (get $auto $key) $value | empty | not) -}}
  {{- end -}}
  {{- $_ := set $plan "appArmor" (and $plan.installer $plan.appArmor) -}}
  {{- if and $pool.sandbox.proc $plan.installer (not $plan.userNamespace) -}}
    {{- $_ := set $plan "emptyProc" "/run/drover-sandbox/proc" -}}
  {{- end -}}
{{- end -}}
{{- toJson $plan -}}
{{- end }}

{{/* What the sandbox adds to a worker's pod and to its container, as JSON. */}}
{{- define "drover.sandbox" -}}
{{- $root := first . -}}
{{- $pool := last . -}}
{{- $pod := dict -}}
{{- with $plan := include "drover.sandboxPlan" . | fromJson -}}
  {{- $profile := include "drover.sandboxProfile" $root -}}
  {{- $appArmor := $plan.appArmor | ternary (dict "type" "Localhost" "localhostProfile" $profile) ($pool.appArmorProfile | default (dict "type" "Unconfined")) -}}
  {{- $pod = include "drover.appArmor" (list $root "tool-executor" $appArmor) | fromJson -}}
  {{- if $plan.installer -}}
    {{- $_ := set $pod.securityContext "seccompProfile" (dict "type" "Localhost" "localhostProfile" (print $profile ".json")) -}}
  {{- end -}}
  {{- if $plan.userNamespace -}}
    {{- $_ := set $pod "spec" (dict "hostUsers" false) -}}
    {{- if $pool.sandbox.proc }}{{ $_ := set $pod.securityContext "procMount" "Unmasked" }}{{ end -}}
  {{- end -}}
  {{- with $plan.emptyProc -}}
    {{- $_ := set $pod "volumes" (list (dict "name" "empty-proc" "hostPath" (dict "path" . "type" "Directory"))) -}}
    {{- /* If it were read-only, a command's /proc would have to be too. */ -}}
    {{- $_ := set $pod "volumeMounts" (list (dict "name" "empty-proc" "mountPath" "/run/empty-proc")) -}}
  {{- end -}}
{{- end -}}
{{- toJson $pod -}}
{{- end }}

{{/* Takes a node's status. Says whether its pods can have user namespaces, and whether they need the AppArmor profile. */}}
{{- define "drover.sandboxNode" -}}
{{- $runtimeCan := false -}}
{{- range .runtimeHandlers }}{{ if not .name }}{{ $runtimeCan = dig "features" "userNamespaces" false . }}{{ end }}{{ end -}}
{{- $versions := and
  (semverCompare ">=1.33" (regexFind `\d+\.\d+` .nodeInfo.kubeletVersion | default "0"))
  (semverCompare ">=6.3" (regexFind `\d+\.\d+` .nodeInfo.kernelVersion | default "0")) -}}
{{- dict "userNamespace" (and $runtimeCan $versions) "appArmor" (regexMatch `^Ubuntu (2[4-9]|[3-9]\d)` .nodeInfo.osImage) | toJson -}}
{{- end }}

{{/* Takes a list: the root, a container's name and its AppArmor profile. Before 1.30 that is an annotation. */}}
{{- define "drover.appArmor" -}}
{{- $profile := last . -}}
{{- if semverCompare ">=1.30.0-0" (first .).Capabilities.KubeVersion.Version -}}
  {{- dict "securityContext" (dict "appArmorProfile" $profile) | toJson -}}
{{- else -}}
  {{- $names := dict "Unconfined" "unconfined" "RuntimeDefault" "runtime/default" "Localhost" (print "localhost/" $profile.localhostProfile) -}}
  {{- $annotations := dict (print "container.apparmor.security.beta.kubernetes.io/" (index . 1)) (get $names $profile.type) -}}
  {{- dict "securityContext" dict "annotations" $annotations | toJson -}}
{{- end -}}
{{- end }}
