/** One tool of an MCP `tools/list` result. Only its name is certain. */
export interface CatalogueTool {
  name: string;
  /** Its server, in a catalogue of several. */
  server?: string;
  description?: unknown;
  inputSchema?: unknown;
  outputSchema?: unknown;
  annotations?: unknown;
}
