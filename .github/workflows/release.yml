# Publishes the images, the chart and the package for a tag such as v1.2.3. See docs/images.md.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  # A host and a path, such as registry.example.com/acme.
  REGISTRY: ${{ vars.REGISTRY }}

jobs:
  check:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.release.outputs.version }}
      host: ${{ steps.release.outputs.host }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - name: Check that the tag, the package and the chart have one version
        id: release
        run: |
          version=${GITHUB_REF_NAME#v}
          chart=deploy/helm/drover/Chart.yaml
          for found in "$(jq -r .version package.json)" "$(yq .version $chart)" "$(yq .appVersion $chart)"; do
            [ "$found" = "$version" ] || { echo "::error::The tag is $version, but package.json or Chart.yaml has $found"; exit 1; }
          done
          : "${REGISTRY:?set the repository variable REGISTRY}"
          printf 'version=%s\nhost=%s\n' "$version" "${REGISTRY%%/*}" >>"$GITHUB_OUTPUT"
      - run: npm run check

  images:
    needs: check
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        include:
          - { target: base, name: drover }
          - { target: coding, name: drover-coding }
    steps:
      - uses: actions/checkout@v5
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ${{ needs.check.outputs.host }}
          username: ${{ secrets.REGISTRY_USER }}
          password: ${{ secrets.REGISTRY_PASSWORD }}
      - uses: docker/build-push-action@v6
        with:
          context: .
          file: deploy/Dockerfile
          target: ${{ matrix.target }}
          platforms: linux/amd64,linux/arm64
          tags: ${{ env.REGISTRY }}/${{ matrix.name }}:${{ needs.check.outputs.version }}
          labels: |
            org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
            org.opencontainers.image.revision=${{ github.sha }}
          sbom: true
          push: true

  chart:
    needs: [check, images]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: azure/setup-helm@v4
      - uses: docker/login-action@v3
        with:
          registry: ${{ needs.check.outputs.host }}
          username: ${{ secrets.REGISTRY_USER }}
          password: ${{ secrets.REGISTRY_PASSWORD }}
      - name: Publish the chart, with the published image as its default
        run: |
          yq --inplace '.image.repository = strenv(REGISTRY) + "/drover"' deploy/helm/drover/values.yaml
          helm package deploy/helm/drover --destination "$RUNNER_TEMP"
          helm push "$RUNNER_TEMP"/drover-*.tgz "oci://$REGISTRY/charts"

  # Last, because npm never lets a version be published again.
  package:
    needs: chart
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write # for npm's trusted publishing
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - run: |
          npm pkg set repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          case $GITHUB_REF_NAME in *-*) channel=next ;; *) channel=latest ;; esac
          npm publish --access public --tag "$channel"
