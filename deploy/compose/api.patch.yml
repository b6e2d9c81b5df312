# Only api mounts the volume of format 1. Without this, an upgraded install that never stored a file
# would wait for that volume.
- id: old-volume
  config: { isHere: true }
