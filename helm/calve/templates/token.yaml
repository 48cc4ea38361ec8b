{{- if not (or .Values.auth.existingSecret .Values.auth.oidc.issuer) }}
{{- $before := lookup "v1" "Secret" .Release.Namespace (include "calve.tokens" .) | default dict }}
{{- $token := dig "data" "token" "" $before | b64dec | default (randAlphaNum 40) -}}
apiVersion: v1
kind: Secret
{{ include "calve.metadata" (list . "-token") }}
data:
  token: {{ b64enc $token }}
  tokens: {{ printf "admin:operator:%s\n" $token | b64enc }}
{{- end }}
