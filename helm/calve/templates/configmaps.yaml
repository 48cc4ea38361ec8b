{{- include "calve.check" . -}}
apiVersion: v1
kind: ConfigMap
{{ include "calve.metadata" (list . "-settings") }}
data:
  calve.properties: |
    {{- include "calve.settings" . | trimPrefix "\n" | nindent 4 }}
  {{- if eq .Values.runner.type "kubernetes" }}
  spark-application.yaml: |
    {{- include "calve.sparkApplication" . | nindent 4 }}
  {{- end }}
{{- if not .Values.existingPolicyConfigMap }}
---
apiVersion: v1
kind: ConfigMap
{{ include "calve.metadata" (list . "-policy") }}
data:
  policy.yaml: |
    {{- .Values.policy | default (dict "rules" list) | toYaml | nindent 4 }}
{{- end }}
