apiVersion: v2
name: calve
description: Moves a Hive warehouse to Apache Iceberg, verified, while it is in use.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
