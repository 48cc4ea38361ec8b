{{- if .Values.serviceMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "calve.metadata" (list . "") }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "calve.selector" . | nindent 6 }}
  endpoints:
    - {port: http, path: /q/metrics, interval: {{ quote .Values.serviceMonitor.interval }}}
{{- end }}
