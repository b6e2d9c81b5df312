# Only the workers get the image. The row's `service` tells the others to skip its file.
workers:
  image: { repository: drover-plugins }
patch:
  - insert:
      - { id: versions, name: /opt/plugins/versions.mjs, service: tool-executor }
