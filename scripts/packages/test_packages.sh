#!/usr/bin/env bash
# Checks the Claude Desktop bundle and the plugin with their makers' tools, and runs the unpacked bundle.
# Requires Node 26, and the project's dependencies in node_modules.
set -euo pipefail
cd "$(dirname "$0")/../.."
export NO_COLOR=1 npm_config_loglevel=error npm_config_audit=false npm_config_fund=false

temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
tools=$temp_directory/tools
mkdir "$temp_directory/home"
npm install --prefix "$tools" @anthropic-ai/mcpb@2.1.2 @anthropic-ai/claude-code@2.1.361 @openai/codex@0.182.0 >/dev/null

# Usage: run_offline TOOL ARGUMENT... The tool gets no network where Linux allows that, and a closed proxy port anyway.
isolation=$(unshare -rn true 2>/dev/null && echo "unshare -rn" || true)
run_offline() {
  $isolation env -i PATH="$tools/node_modules/.bin:$PATH" HOME="$temp_directory/home" NO_COLOR=1 \
    HTTPS_PROXY=http://127.0.0.1:9 HTTP_PROXY=http://127.0.0.1:9 \
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_TELEMETRY=1 DISABLE_AUTOUPDATER=1 "$@"
}

run_offline claude plugin validate --strict .
run_offline claude plugin validate --strict plugin

# Codex has no validator, so check that it installs the plugin and finds its server.
run_codex() { run_offline codex -c analytics.enabled=false -c check_for_update_on_startup=false "$@"; }
run_codex plugin marketplace add "$PWD"
run_codex plugin add feishu-tools@feishu-tools
run_codex mcp list | grep -E "^feishu-tools +feishu-tools +stdio"

scripts/packages/build_desktop_bundle.sh "$temp_directory/bundle.mcpb"
run_offline mcpb unpack "$temp_directory/bundle.mcpb" "$temp_directory/unpacked"
run_offline mcpb validate "$temp_directory/unpacked/manifest.json"
node tests/e2e/installs/desktop_bundle.ts "$temp_directory/unpacked" "$tools"
