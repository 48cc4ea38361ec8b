{{/* The service's settings, as a properties file. */}}
{{- define "calve.settings" -}}
{{- $v := .Values -}}
{{- $s := dict "calve.catalog" $v.catalog.uri "calve.catalog-name" $v.catalog.name "calve.data-dir" "/var/lib/calve" -}}
{{- $_ := merge $s (dict "calve.policy" "/etc/calve/policy/policy.yaml" "calve.runner" $v.runner.type) -}}
{{- with ($v.target).url }}{{ $_ := set $s "calve.target" . }}{{ end -}}
{{- with $v.runner.sparkVersion }}{{ $_ := set $s "calve.runner.spark-version" . }}{{ end -}}
{{- with $v.kafka.servers }}{{ $_ := set $s "calve.kafka" . }}{{ end -}}
{{- if $v.kafka.existingSecret }}{{ $_ := set $s "calve.kafka-config" "/etc/calve/kafka/client.properties" }}{{ end -}}
{{- with ($v.lineage).topic }}{{ $_ := set $s "calve.lineage.topic" . }}{{ end -}}
{{- with ($v.smtp).host -}}
{{- $_ := merge $s (dict "calve.smtp.host" . "calve.smtp.port" $v.smtp.port "calve.smtp.security" $v.smtp.security) -}}
{{- $_ := set $s "calve.smtp.from" (required "Set smtp.from to the sender's address." $v.smtp.from) -}}
{{- end -}}
{{- with $v.database.url }}{{ $_ := set $s "calve.database.url" . }}{{ end -}}
{{- if include "calve.tokens" . }}{{ $_ := set $s "calve.tokens-file" "/etc/calve/auth/tokens" }}{{ end -}}
{{- with $v.auth.oidc.issuer -}}
{{- $_ := merge $s (dict "calve.oidc.issuer" . "calve.oidc.client-id" $v.auth.oidc.clientId) -}}
{{- end -}}
{{- if ne $v.runner.type "local" -}}
{{- $_ := set $s "calve.runner.folder" (required "Set runner.folder to a folder that the service and the jobs both reach." $v.runner.folder) -}}
{{- $_ := merge $s (dict "calve.runner.min-executors" $v.runner.minExecutors "calve.runner.max-executors" $v.runner.maxExecutors) -}}
{{- end -}}
{{- if eq $v.runner.type "kubernetes" -}}
{{- $_ := set $s "calve.runner.kubernetes.template" "/etc/calve/settings/spark-application.yaml" -}}
{{- else if eq $v.runner.type "emr-serverless" -}}
{{- $_ := set $s "calve.runner.emr.application" (required "Set runner.emr.application." $v.runner.emr.application) -}}
{{- $_ := set $s "calve.runner.emr.role" (required "Set runner.emr.role." $v.runner.emr.role) -}}
{{- end -}}
{{- range $key, $value := $v.conf }}{{ $_ := set $s $key $value }}{{ end -}}
{{- range $key, $value := $s }}
{{- $text := ternary (toString $value) (toJson $value) (kindIs "string" $value) }}
{{ $key }}={{ $text | replace "\\" "\\\\" | replace "\n" "\\n" | replace "\r" "\\r" }}
{{- end }}
{{- end -}}

{{/* The kubernetes runner's template. Its pods meet the restricted Pod Security profile. */}}
{{- define "calve.sparkApplication" -}}
{{- $k := .Values.runner.kubernetes -}}
{{- $container := dict "runAsNonRoot" true "allowPrivilegeEscalation" false "capabilities" (dict "drop" (list "ALL")) "seccompProfile" (dict "type" "RuntimeDefault") -}}
{{- $pod := dict "serviceAccount" (printf "%s-jobs" (include "calve.name" .)) "securityContext" $container -}}
{{- $spec := dict "image" (printf "%s:%s" $k.image.repository ($k.image.tag | default .Chart.AppVersion)) "imagePullPolicy" .Values.image.pullPolicy "driver" (deepCopy $pod) "executor" (deepCopy $pod) -}}
{{- with .Values.imagePullSecrets }}{{ $_ := set $spec "imagePullSecrets" . }}{{ end -}}
metadata:
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/part-of: {{ include "calve.name" . }}
spec:
  {{- mergeOverwrite $spec $k.spec | toYaml | nindent 2 }}
{{- end -}}
