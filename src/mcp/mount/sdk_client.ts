/**
 * The parts of the MCP client that mounts use. The npm build replaces this module with a bundle of them.
 * @module
 */
export {
  Client,
  type ConnectOptions,
  isJSONRPCRequest,
  isJSONRPCResponse,
  type PriorDiscovery,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  type StandardSchemaV1,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
