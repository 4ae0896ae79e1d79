"""An MCP server whose one tool gives the first argument of its command."""

import sys

from mcp.server.fastmcp import FastMCP

server = FastMCP("crm")
server.add_tool(lambda: sys.argv[1], name="find")
server.run()
