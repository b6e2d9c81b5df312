apiVersion: v2
name: drover
description: An agent runtime on NATS JetStream that finishes every turn, whatever dies
type: application
version: 0.1.0
appVersion: 0.1.0
