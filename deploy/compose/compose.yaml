# calve with Kafka, a metastore, PostgreSQL and MinIO, for trying it out. See docs/deploying.md.
name: calve

x-aws: &aws
  AWS_ACCESS_KEY_ID: calve
  AWS_SECRET_ACCESS_KEY: ${CALVE_PASSWORD:?choose a password of 16 or more letters and digits}
  AWS_REGION: us-east-1

services:
  calve:
    image: ${CALVE_IMAGE:-calve:0.1.0}
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *aws
      AWS_ENDPOINT_URL: http://minio:9000
      CALVE_CATALOG: thrift://metastore:9083
      CALVE_KAFKA: kafka:9092
      CALVE_POLICY: /etc/calve/policy.yaml
      CALVE_EVENTS_POLL: "true"
      CALVE_DATABASE_URL: jdbc:postgresql://postgres/calve
      CALVE_DATABASE_USER: calve
      CALVE_DATABASE_PASSWORD: ${CALVE_PASSWORD}
      CALVE_TOKENS: admin:operator:${CALVE_PASSWORD}
    volumes: ["./policy.yaml:/etc/calve/policy.yaml:ro"]
    # The service exits while a server that it needs is still starting.
    restart: on-failure
    depends_on: [kafka, metastore, minio, postgres]

  kafka:
    image: apache/kafka:4.1.2
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"

  metastore:
    # Spark 3.5's own Hive client cannot read from 4.0.1.
    image: apache/hive:3.1.3
    ports: ["127.0.0.1:9083:9083"]
    environment:
      <<: *aws
      SERVICE_NAME: metastore
      HADOOP_CLASSPATH: /opt/hadoop/share/hadoop/tools/lib/*:/opt/hive/hcatalog/share/hcatalog/*
    volumes: ["./hive-site.xml:/opt/hive/conf/hive-site.xml:ro"]
    depends_on: [minio]

  minio:
    image: minio/minio:RELEASE.2025-01-20T14-49-07Z
    entrypoint: [sh, -c, "mkdir -p /data/warehouse && exec minio server /data"]
    ports: ["127.0.0.1:9000:9000"]
    environment:
      MINIO_ROOT_USER: calve
      MINIO_ROOT_PASSWORD: ${CALVE_PASSWORD}

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: calve
      POSTGRES_PASSWORD: ${CALVE_PASSWORD}
