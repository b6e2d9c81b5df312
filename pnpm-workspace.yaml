# Third-party versions stand once, in the root package.json, because that is the package that ships.
packages:
  - contracts
  - libs/*
  - services/*
  - plugins
  - test

# No dependency's install script is needed, so none runs.
allowBuilds:
  "@scarf/scarf": false
  cpu-features: false
  protobufjs: false
  ssh2: false
