"""The trip tools, the MCP server that offers them, and the client that calls them. See docs/interface.md."""
