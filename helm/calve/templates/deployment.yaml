{{- $name := include "calve.name" . -}}
apiVersion: apps/v1
kind: Deployment
{{ include "calve.metadata" (list . "") }}
spec:
  replicas: {{ .Values.replicaCount }}
  strategy:
    {{- if .Values.database.url }}
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- else }}
    # The embedded database admits one process.
    type: Recreate
    {{- end }}
  selector:
    matchLabels:
      {{- include "calve.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "calve.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        checksum/settings: {{ print (include "calve.settings" .) (include "calve.sparkApplication" .) | sha256sum }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "calve.serviceAccount" . }}
      automountServiceAccountToken: {{ has .Values.runner.type (list "kubernetes" "spark-submit") }}
      # A Service named calve would set CALVE_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $field := list "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      containers:
        - name: calve
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve]
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: CALVE_CONF_FILE
              value: /etc/calve/settings/calve.properties
            {{- with .Values.database.existingSecret }}
            - name: CALVE_DATABASE_USER
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: username}
            - name: CALVE_DATABASE_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: password}
            {{- end }}
            {{- with (.Values.smtp).existingSecret }}
            - name: CALVE_SMTP_USER
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: username}
            - name: CALVE_SMTP_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: password}
            {{- end }}
            {{- with $secret := (.Values.target).existingSecret }}
            {{- range $key := list "credential" "token" }}
            - name: {{ printf "CALVE_TARGET_%s" (upper $key) }}
              valueFrom:
                secretKeyRef: {name: {{ quote $secret }}, key: {{ $key }}, optional: true}
            {{- end }}
            {{- end }}
            {{- with .Values.auth.oidc.existingSecret }}
            - name: CALVE_OIDC_CLIENT_SECRET
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: client-secret}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with .Values.envFrom }}
          envFrom:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 3
            failureThreshold: 100
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            timeoutSeconds: 10
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - {name: settings, mountPath: /etc/calve/settings, readOnly: true}
            - {name: policy, mountPath: /etc/calve/policy, readOnly: true}
            {{- if include "calve.tokens" . }}
            - {name: auth, mountPath: /etc/calve/auth, readOnly: true}
            {{- end }}
            {{- if .Values.kafka.existingSecret }}
            - {name: kafka, mountPath: /etc/calve/kafka, readOnly: true}
            {{- end }}
            - {name: data, mountPath: /var/lib/calve}
            - {name: tmp, mountPath: /tmp}
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: settings
          configMap: {name: {{ $name }}-settings}
        - name: policy
          configMap: {name: {{ .Values.existingPolicyConfigMap | default (printf "%s-policy" $name) | quote }}}
        {{- with include "calve.tokens" . }}
        - name: auth
          secret: {secretName: {{ quote . }}}
        {{- end }}
        {{- with .Values.kafka.existingSecret }}
        - name: kafka
          secret: {secretName: {{ quote . }}}
        {{- end }}
        - name: data
          {{- if .Values.database.url }}
          emptyDir: {}
          {{- else }}
          persistentVolumeClaim: {claimName: {{ .Values.persistence.existingClaim | default $name | quote }}}
          {{- end }}
        - name: tmp
          emptyDir: {}
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
