image:
  # The service's image, as you built and pushed it.
  repository: calve
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
# Names of Secrets, for the service and the jobs.
imagePullSecrets: []

# More than one needs database.url.
replicaCount: 1

catalog:
  # Required: thrift://HOST:PORT or glue.
  uri: ""
  # The catalog's name in statuses.
  name: default

# An Iceberg REST catalog that gets the converted tables. Its other settings, such as warehouse, go in conf.
target:
  url: ""
  # A Secret with the key credential (ID:SECRET) or token, for OAuth2.
  existingSecret: ""

kafka:
  # HOST:PORT, with commas. Without it, only REST and the sweep run.
  servers: ""
  # A Secret whose key client.properties holds the clients' TLS and SASL settings.
  existingSecret: ""

lineage:
  # A Kafka topic of OpenLineage run events, which tell who reads and writes each table.
  topic: ""

# The mail server for notices. Addresses are in the policy.
smtp:
  host: ""
  port: 587
  # starttls, tls or none.
  security: starttls
  # The sender's address. Required with a host.
  from: ""
  # A Secret with the keys username and password.
  existingSecret: ""

# The policy file's content. Without rules, tables are only observed. A change needs no restart.
policy: {}
# Or a ConfigMap of your own, with the key policy.yaml.
existingPolicyConfigMap: ""

# Any setting that --conf takes: calve's, Spark's, Hadoop's and Iceberg's. Put no secret here.
conf: {}

database:
  # jdbc:postgresql://HOST:PORT/NAME. Without it, the database is embedded, on a volume.
  url: ""
  # A Secret with the keys username and password.
  existingSecret: ""

# The embedded database's volume. Unused with database.url.
persistence:
  size: 5Gi
  # Default: the cluster's default class.
  storageClass: ""
  # A claim of your own.
  existingClaim: ""

# With neither of these, the chart generates an operator's token, which upgrades keep.
auth:
  # A Secret whose key tokens holds lines of NAME:viewer|operator:TOKEN.
  existingSecret: ""
  oidc:
    # The OpenID Connect provider's URL.
    issuer: ""
    clientId: calve
    # A Secret with the key client-secret, so that browsers can sign in.
    existingSecret: ""

runner:
  # local (Spark inside the service's pod), kubernetes, emr-serverless or spark-submit.
  type: local
  # For all but local: a folder on storage that the service and the jobs both reach.
  folder: ""
  minExecutors: 2
  maxExecutors: 20
  # 3.5 or 4.1, in quotes. Default: as calve finds it, or else 3.5.
  sparkVersion: ""
  kubernetes:
    image:
      # The jobs' image, as you built and pushed it.
      repository: calve-job
      # Default: the chart's appVersion.
      tag: ""
    # Of the jobs' own service account, such as eks.amazonaws.com/role-arn.
    serviceAccountAnnotations: {}
    # The SparkApplication's spec, for all that calve does not decide.
    spec:
      driver:
        cores: 1
        memory: 4g
      executor:
        cores: 2
        memory: 4g
  emr:
    # The EMR Serverless application's id.
    application: ""
    # The ARN of the jobs' execution role.
    role: ""

serviceAccount:
  # Use this account, and create none.
  existing: ""
  # Such as eks.amazonaws.com/role-arn, for IRSA.
  annotations: {}

rbac:
  # The Roles that the kubernetes runner needs. No other runner gets any.
  create: true

service:
  type: ClusterIP
  port: 8080

# The local runner's Spark lives in this pod. With another runner, 1Gi is enough.
resources:
  requests:
    cpu: 500m
    memory: 4Gi
  limits:
    memory: 4Gi

# These two meet the restricted Pod Security profile.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# As in a Pod. envFrom brings AWS keys from a Secret; a volume can hold HADOOP_CONF_DIR.
env: []
envFrom: []
volumes: []
volumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

ingress:
  enabled: false
  className: ""
  annotations: {}
  # Required if enabled.
  host: ""
  # A TLS Secret for that host.
  tlsSecret: ""

# For the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may call the service. Default: the pods of its namespace.
  from: []
  # NetworkPolicy egress rules. Default: all egress is allowed.
  egress: []

podDisruptionBudget:
  enabled: false
  maxUnavailable: 1
