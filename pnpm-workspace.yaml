# Third-party versions stand once, in the root package.json, because that is the package that ships.
packages:
  - contracts
  - libs/*
  - services/*
  - test
