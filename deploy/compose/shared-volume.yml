# Keeps the object store in a folder of the volume `workspaces`. To use it, add this line to .env:
# COMPOSE_FILE=docker-compose.yml:deploy/compose/shared-volume.yml
services:
  api:
    environment: &folder
      DROVER_OBJECTS_URL: file:///var/lib/drover/workspaces/.objects
  tool-executor:
    environment:
      <<: *folder
      DROVER_WORKSPACES: /var/lib/drover/cache
    volumes: [workspaces:/var/lib/drover/workspaces]
  objects:
    profiles: [unused]
