{{- if not .Values.serviceAccount.existing }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "calve.metadata" (list . "") }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
{{- end }}
{{- if eq .Values.runner.type "kubernetes" }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "calve.metadata" (list . "-jobs") }}
  annotations: {{ toJson .Values.runner.kubernetes.serviceAccountAnnotations }}
{{- end }}
