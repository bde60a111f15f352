# The system tests talk to rpa mcp through the TypeScript SDK, which shares no code with the server's.

MCP_SDK_VERSION := 1.32.3
MCP_SDK := .cache/mcp-sdk-$(MCP_SDK_VERSION)

.PHONY: mcp-sdk
test-system: mcp-sdk

mcp-sdk: $(MCP_SDK) ## Install the MCP client that the tests use, and ps
	@ln -sfn $(notdir $(MCP_SDK)) .cache/mcp-sdk
	@command -v ps >/dev/null || { $(call apt-install,procps); }

$(MCP_SDK):
	npm install --silent --no-save --no-package-lock --ignore-scripts --prefix $@.partial @modelcontextprotocol/sdk@$(MCP_SDK_VERSION)
	@mv $@.partial $@
