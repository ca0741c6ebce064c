"""The knowledge base and web search as MCP tools, and Q&A's client for the second."""
