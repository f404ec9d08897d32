/**
 * The MCP client's stdio transport. The npm build replaces this module with a bundle of it.
 * @module
 */
export { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
