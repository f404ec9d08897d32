#!/usr/bin/env bash
# Installs third-party MCP clients into a temporary directory, and tests a read and an approved write through each, over
# stdio and HTTP, against the sandbox on loopback. Requires Node 26, Deno and Chromium.
set -euo pipefail
cd "$(dirname "$0")/.."
export NO_COLOR=1 npm_config_loglevel=error npm_config_audit=false npm_config_fund=false

CLIENTS_DIRECTORY=$(mktemp -d)
export CLIENTS_DIRECTORY
trap 'rm -rf "$CLIENTS_DIRECTORY"' EXIT

npm install --prefix "$CLIENTS_DIRECTORY" --ignore-scripts \
  @modelcontextprotocol/inspector@latest @openai/agents@latest @ai-sdk/mcp@latest zod@latest >/dev/null
npm list --prefix "$CLIENTS_DIRECTORY" --depth=0
deno test -A --no-check tests/e2e/clients/clients_test.ts
