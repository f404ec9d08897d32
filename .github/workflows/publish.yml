# Both registries authenticate this workflow by its OIDC token, so no secret is required. On JSR, link the repository in
# the package's settings. On npm, register this workflow as the package's trusted publisher.
name: publish

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  gate:
    uses: ./.github/workflows/gate.yml

  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag matches the package version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"

  jsr:
    needs: [gate, version]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.9
      - run: deno install --frozen
      - run: deno publish

  npm:
    needs: [gate, version]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          registry-url: https://registry.npmjs.org
      - run: npm install --ignore-scripts --no-package-lock
      # npm accepts a package's provenance only if its `repository` field matches the repository that built it.
      - run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm publish --access public

  desktop-bundle:
    needs: [gate, version]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: npm install --ignore-scripts --no-package-lock
      - run: scripts/packages/build_desktop_bundle.sh dist/feishu-tools.mcpb
      - name: Attach the bundle to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/feishu-tools.mcpb --clobber
