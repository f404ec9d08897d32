#!/usr/bin/env bash
# Installs the working tree from a tarball and from a git URL, each into a project that already has the latest TypeScript
# and Lark SDK, and tests both installations on Node and Deno. Requires Node 26, git, openssl and Chromium.
set -euo pipefail
cd "$(dirname "$0")/.."
export NO_COLOR=1 DENO_NO_UPDATE_CHECK=1 npm_config_loglevel=error npm_config_audit=false npm_config_fund=false

MAX_MEGABYTES=50
checkout=$PWD
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT

# Usage: install_packages PROJECT PACKAGE...
install_packages() {
  local project=$temp_directory/$1
  shift
  mkdir -p "$project"
  [ -f "$project/package.json" ] || echo '{ "private": true, "type": "module" }' >"$project/package.json"
  (cd "$project" && npm install "$@" >/dev/null)
}

# Usage: install_in_user_project PROJECT SOURCE
install_in_user_project() {
  install_packages "$1" typescript@latest @larksuiteoapi/node-sdk@latest @types/node@26
  install_packages "$1" "$2"
}

compile_typescript() {
  npx --no -- tsc --module nodenext --strict --types node --noEmit --allowImportingTsExtensions "$@"
}

# A temporary repository, so that uncommitted changes are included and ignored files are not.
repository=$temp_directory/repository
git init -q "$repository"
git -C "$repository" --work-tree="$checkout" add -A
git -C "$repository" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test

install_in_user_project git "git+file://$repository" &
git_install=$!
(cd "$temp_directory" && npm pack "git+file://$repository" >/dev/null)
tarball=$(echo "$temp_directory"/*.tgz)
install_in_user_project tarball "$tarball"
install_packages empty "$tarball"
install_packages deno deno@2.9.10
wait "$git_install"
deno=$temp_directory/deno/node_modules/.bin/deno

cd "$temp_directory/empty"
megabytes=$(($(du -sk node_modules | cut -f1) * 1024 / 1000000))
echo "In an empty project: $megabytes MB installed"
test "$megabytes" -lt "$MAX_MEGABYTES"
for package in @larksuiteoapi @modelcontextprotocol/client ai typescript; do test ! -e "node_modules/$package"; done
node --input-type=module -e 'await import("./node_modules/@mud/feishu-tools/dist/npm/src/cli/sdk_stdio_client.js")'

for project in tarball git; do
  cd "$temp_directory/$project"
  cp -R "$checkout/tests/e2e/installs" "$checkout/tests/e2e/recipes" "$checkout/examples/own-tools" .
  echo "From $project, on Node $(node --version), with TypeScript $(npx --no -- tsc --version | cut -d' ' -f2)"
  compile_typescript installs/typed.ts
  node installs/typed.ts
  node installs/library.ts
  # The tests need clients. They are installed only now, so that the mount above cannot have used one.
  install_packages "$project" @modelcontextprotocol/client@latest @modelcontextprotocol/sdk@1 playwright-core@latest
  node installs/command.ts npx --no -- feishu-tools
  node installs/hosted.ts node_modules/.bin/feishu-tools

  rm -r own-tools/generated own-tools/golden
  node own-tools/gen.ts --golden >/dev/null
  node own-tools/gen.ts --check >/dev/null
  compile_typescript own-tools/mod.ts
  node installs/own_tools.ts

  echo "From $project, on Deno"
  "$deno" run -ERS --check installs/typed.ts
  "$deno" run -ERS installs/library.ts
  node installs/command.ts "$deno" run -ERWS --allow-run --allow-net=127.0.0.1 node_modules/.bin/feishu-tools
  node installs/hosted.ts "$deno" run -ERWS --allow-net=127.0.0.1 node_modules/.bin/feishu-tools
done

# The gate covers the latest AI SDK. The providers' packages are too large to keep as development dependencies.
echo "With the agent frameworks' packages"
install_packages tarball --ignore-scripts ai@6 openai@latest @anthropic-ai/sdk@latest @google/genai@latest
cd "$temp_directory/tarball"
compile_typescript --skipLibCheck installs/providers.ts installs/ai_sdk_6.ts
node installs/ai_sdk_6.ts
echo "Every installation works."
