# A kustomization for KEDA's own config folder: its manifests, with the image that images.sh builds
# and without the optional admission webhooks.
resources: [../crd, ../general, ../rbac, ../manager, ../metrics-server, ../service_account]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/containers/0/image, value: "keda:VERSION" }
      - { op: replace, path: /spec/template/spec/containers/0/imagePullPolicy, value: Never }
      - { op: remove, path: /spec/template/spec/containers/0/resources }
  - target: { kind: Deployment, name: keda-operator }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/args/-, value: --enable-webhook-patching=false }
