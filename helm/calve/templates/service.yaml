apiVersion: v1
kind: Service
{{ include "calve.metadata" (list . "") }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "calve.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
