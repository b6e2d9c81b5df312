"""An MCP server in which each account has its own notes: python server.py PORT"""

import sys
from collections import defaultdict

from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

PORT = int(sys.argv[1])
URL = f"http://127.0.0.1:{PORT}"

# A real server would ask its issuer. Drover's own token has no account, and only lists the tools.
ACCOUNTS = {"token-of-alice": "alice", "token-of-bob": "bob", "token-of-drover": None}


class Tokens:
    async def verify_token(self, token: str) -> AccessToken | None:
        if token not in ACCOUNTS:
            return None
        return AccessToken(token=token, client_id="drover", scopes=[], subject=ACCOUNTS[token])


server = MCPServer(
    "notes",
    token_verifier=Tokens(),
    auth=AuthSettings(issuer_url=URL, resource_server_url=f"{URL}/mcp", validate_token_resource=False),
)
notes: dict[str, list[str]] = defaultdict(list)


def account() -> str:
    subject = get_access_token().subject
    if subject is None:
        raise ToolError("this token has no account")
    return subject


@server.tool()
def add_note(text: str) -> str:
    """Save a note."""
    notes[account()].append(text)
    return "Saved."


@server.tool()
def list_notes() -> str:
    """List the user's notes."""
    return "\n".join(notes[account()])


@server.tool()
def who_am_i(ctx: Context) -> dict:
    """Show what the server knows about the caller."""
    meta = ctx.request_context.meta
    return {
        "account": account(),
        "tenant": meta["drover/tenant"],
        "principal": meta["drover/principal"],
        "metadata": meta["drover/metadata"],
        # A careless server might do this. Drover removes the token from the result.
        "token": get_access_token().token,
    }


server.run("streamable-http", host="127.0.0.1", port=PORT)
