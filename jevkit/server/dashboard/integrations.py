"""The steps and files that connect each client. They come from the table that `jev setup` uses."""

import shlex

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from jevkit.agents.clients import CLIENTS, TOKEN_VARIABLE, Client, TeamServer
from jevkit.agents.configs import starter_files
from jevkit.config.settings.server import PUBLIC_URL
from jevkit.server.dashboard.pages import render, service_of, zip_download


def integrations(request: Request) -> Response:
    client, server = _client(request), _team_server(request)
    return render(
        request,
        "integrations",
        clients=CLIENTS.values(),
        client=client,
        url=server.url,
        command=_setup_command(client, server),
        files=starter_files(client, server),
        last_steps=_last_steps(client, server),
    )


def download(request: Request) -> Response:
    client, server = _client(request), _team_server(request)
    files = starter_files(client, server)
    steps = [
        f"Copy {' and '.join(files)} into your project, merging them with any that you have. "
        f"Or let jevkit do it: `{_setup_command(client, server)}`",
        *_last_steps(client, server),
    ]
    guide = f"# Connect {client.title} to {server.url}\n\n" + "".join(f"{n}. {s}\n" for n, s in enumerate(steps, 1))
    return zip_download(f"jevkit-{client.name}", files | {"JEVKIT-SETUP.md": guide})


def _client(request: Request) -> Client:
    if client := CLIENTS.get(request.path_params.get("client", "claude")):
        return client
    raise HTTPException(404)


def _team_server(request: Request) -> TeamServer:
    """The address being browsed is the one known to work from outside; the port for MCP alone may not be forwarded."""
    scheme = "https" if request.headers.get("x-forwarded-proto", "").startswith("https") else request.url.scheme
    browsed = request.url.replace(scheme=scheme, path="/mcp", query="")
    return TeamServer(PUBLIC_URL.get() or str(browsed), bool(service_of(request).access.token))


def _setup_command(client: Client, server: TeamServer) -> str:
    return shlex.join(
        [
            "jev",
            "setup",
            "--client",
            client.name,
            "--url",
            server.url,
            "--token" if server.needs_token else "--no-token",
        ]
    )


def _last_steps(client: Client, server: TeamServer) -> list[str]:
    token = [f"Put the server's token in the environment variable `{TOKEN_VARIABLE}`."] * server.needs_token
    return [*token, client.next_step, "Ask it to classify a task. It should call `jev_route_task`."]


ROUTES = [
    Route("/integrations", integrations),
    Route("/integrations/{client}.zip", download),
    Route("/integrations/{client}", integrations),
]
