#!/usr/bin/env bash
# Builds the Claude Desktop bundle: the npm package with its dependencies, an entry point and a manifest.
# Usage: build_desktop_bundle.sh [OUTPUT_FILE]. Requires Node 26, and the project's dependencies in node_modules.
set -euo pipefail
cd "$(dirname "$0")/../.."
export npm_config_loglevel=error npm_config_audit=false npm_config_fund=false

output_file=${1:-dist/feishu-tools.mcpb}
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
bundle=$temp_directory/bundle
mkdir -p "$bundle/server" "$(dirname "$output_file")"

npm pack --pack-destination "$temp_directory"
npm install --prefix "$bundle" --no-save --no-bin-links --ignore-scripts "$temp_directory"/*.tgz >/dev/null
cp deploy/desktop.cjs "$bundle/server/"
cp LICENSE "$bundle/"
node scripts/packages/desktop_manifest.ts >"$bundle/manifest.json"

# `mcpb pack` validates the manifest first.
npm install --prefix "$temp_directory/tools" @anthropic-ai/mcpb@2.1.2 >/dev/null
env -i PATH="$PATH" HOME="$temp_directory" "$temp_directory/tools/node_modules/.bin/mcpb" pack "$bundle" "$output_file" |
  grep -iE "valid|^(package|unpacked) size|^output"
