// The entry point of the Claude Desktop bundle. It must run on any old Node, in order to report the version.
const process = require("process");
const manifest = require("../manifest.json");

const requiredMajor = parseInt(manifest.compatibility.runtimes.node.replace(">=", ""));

if (parseInt(process.versions.node) < requiredMajor) {
  console.error(
    `feishu-tools 需要 Node.js ${requiredMajor} 或更高版本，当前是 ${process.versions.node}。` +
      "请从 https://nodejs.org 安装，在 Claude Desktop 的扩展设置中关闭内置 Node.js，然后重启 Claude Desktop。\n" +
      `feishu-tools requires Node.js ${requiredMajor} or later, but was started with ${process.versions.node}. ` +
      "Install it from https://nodejs.org, turn off the built-in Node.js in Claude Desktop's extension settings, " +
      "and restart Claude Desktop.",
  );
  process.exit(1);
}

// For a setting that the user left unset, the host passes the placeholder itself, or an empty string.
const placeholders = manifest.server.mcp_config.env;
for (const name of Object.keys(placeholders)) {
  if (process.env[name] === placeholders[name] || process.env[name] === "") delete process.env[name];
}

// The command runs `argv[1]` again with other arguments, to keep an approval page open after it exits.
process.argv.splice(1, Infinity, require.resolve("@mud/feishu-tools/cli"), "stdio");
import("@mud/feishu-tools/cli");
