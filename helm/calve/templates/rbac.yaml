{{- if and .Values.rbac.create (eq .Values.runner.type "kubernetes") }}
{{- $name := include "calve.name" . -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "calve.metadata" (list . "") }}
rules:
  - apiGroups: [sparkoperator.k8s.io]
    resources: [sparkapplications]
    verbs: [create, get, delete]
  # To show a failed driver's error.
  - apiGroups: [""]
    resources: [pods, pods/log]
    verbs: [get]
---
# A Spark driver starts and removes its own executors.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "calve.metadata" (list . "-jobs") }}
rules:
  - apiGroups: [""]
    resources: [pods, configmaps, services, persistentvolumeclaims]
    verbs: [create, get, list, watch, patch, delete, deletecollection]
{{- range $suffix, $account := dict "" (include "calve.serviceAccount" .) "-jobs" (printf "%s-jobs" $name) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "calve.metadata" (list $ $suffix) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}{{ $suffix }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote $account }}, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
{{- end }}
