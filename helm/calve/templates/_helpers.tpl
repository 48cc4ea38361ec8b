{{/* Short enough for a suffix within 63 characters. */}}
{{- define "calve.name" -}}
{{- ternary .Release.Name (printf "%s-calve" .Release.Name) (contains "calve" .Release.Name) | trunc 53 | trimSuffix "-" -}}
{{- end -}}

{{- define "calve.selector" -}}
app.kubernetes.io/name: calve
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "calve.labels" -}}
{{ include "calve.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version }}
{{- end -}}

{{/* Takes a list of the root and a suffix for the name. */}}
{{- define "calve.metadata" -}}
{{- $root := index . 0 -}}
metadata:
  name: {{ include "calve.name" $root }}{{ index . 1 }}
  namespace: {{ $root.Release.Namespace | quote }}
  labels:
    {{- include "calve.labels" $root | nindent 4 }}
{{- end -}}

{{- define "calve.serviceAccount" -}}
{{- .Values.serviceAccount.existing | default (include "calve.name" .) -}}
{{- end -}}

{{/* The Secret that holds the tokens; empty if only OpenID Connect is used. */}}
{{- define "calve.tokens" -}}
{{- if .Values.auth.existingSecret -}}
{{ .Values.auth.existingSecret }}
{{- else if not .Values.auth.oidc.issuer -}}
{{ include "calve.name" . }}-token
{{- end -}}
{{- end -}}

{{- define "calve.check" -}}
{{- $_ := required "Set catalog.uri to thrift://HOST:PORT or glue." .Values.catalog.uri -}}
{{- if and (gt (int .Values.replicaCount) 1) (not .Values.database.url) -}}
{{- fail "Several replicas share their queue through PostgreSQL, and the embedded database serves only one. Set database.url, or replicaCount to 1." -}}
{{- end -}}
{{- if and .Values.policy .Values.existingPolicyConfigMap -}}
{{- fail "Set policy or existingPolicyConfigMap, not both." -}}
{{- end -}}
{{- if gt (int .Values.runner.minExecutors) (int .Values.runner.maxExecutors) -}}
{{- fail "runner.minExecutors is above runner.maxExecutors." -}}
{{- end -}}
{{- end -}}
