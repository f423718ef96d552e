"""Serving on any system; and `elicit-weigh app`, which serves the page and talks to nobody else."""

import asyncio
import contextlib
import mimetypes
import os
import socket
import threading
import warnings
import webbrowser
from functools import partial
from typing import Any, cast

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

SOLARA = {
    "SOLARA_APP": "elicit_weigh.visualization.app.page",
    "SOLARA_MODE": "production",  # other modes load frames from Solara's site
    "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false",
    "SOLARA_ASSETS_CDN": "offline:",  # a missing asset is an error, never a download
    "SOLARA_ASSETS_PROXY": "true",  # in VS Code's terminal Solara would not serve its assets
    "SOLARA_THEME_SHOW_BANNER": "false",
    "SOLARA_THEME_LOADER": "plain",
    "SOLARA_THEME_TITLE": "Elicit and Weigh",
    "SOLARA_KERNEL_CULL_TIMEOUT": "10m",  # then a lost visitor's model and uploads are dropped
}
# Windows takes these from its registry, which may be wrong. A browser then refuses the file.
FILE_TYPES = {".js": "text/javascript", ".css": "text/css"}


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, listener: socket.socket, **options: Any) -> None:
        super().__init__(uvicorn.Config(app, **options))
        self._listener, self._place = listener, listener.getsockname()[:2]
        for ending, file_type in FILE_TYPES.items():
            mimetypes.add_type(file_type, ending)

    async def on_tick(self, counter: int) -> bool:
        """On Windows, asyncio closes the listener if a phone hangs up as it is accepted."""
        if self._listener.fileno() == -1:
            with contextlib.suppress(ValueError):  # the next tick tries again
                await self._listen_again()
        return await super().on_tick(counter)

    async def _listen_again(self) -> None:
        self._listener = listen(*self._place)
        protocol = partial(
            cast(Any, self.config.http_protocol_class),
            config=self.config,
            server_state=self.server_state,
            app_state=self.lifespan.state,
        )
        loop, backlog = asyncio.get_running_loop(), self.config.backlog
        self.servers = [await loop.create_server(protocol, sock=self._listener, backlog=backlog)]


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        cure = "close the program that uses it, or choose another --port or --host"
        raise ValueError(f"cannot listen on {host} port {port} ({reason}): {cure}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms
    return listener


def web_address(name: str, port: int) -> str:
    return f"http://{f'[{name}]' if ':' in name else name}:{port}/"


def serve(host: str, port: int, open_browser: bool) -> None:
    listener = listen(host, port)
    # The browser starts while the page loads, and waits at the socket until it has.
    name = {"0.0.0.0": socket.gethostname(), "::": socket.gethostname()}.get(host, host)
    address = web_address(name, listener.getsockname()[1])
    print(f"Elicit and Weigh is at {address} (Ctrl-C stops it).", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    Server(_application(), listener, log_level="warning").run([listener])


def _application() -> ASGIApp:
    # Mesa and Solara warn about their own code, which a teacher can do nothing about.
    warnings.filterwarnings("ignore", module="solara")
    os.environ.update(SOLARA)  # Solara reads its settings once, as it is imported
    from solara.server import app, starlette

    app.ensure_apps_initialized()
    routes = [route for route in starlette.routes if route.path != "/resourcez"]  # statistics
    page = Starlette(routes=routes, lifespan=starlette.lifespan)
    return _own_site_only(GZipMiddleware(page, compresslevel=1))


def _own_site_only(app: ASGIApp) -> ASGIApp:
    """Browsers let any website open a websocket to any server, but say which site it is."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] == "websocket" else Headers()
        site = headers.get("origin", "").partition("://")[2]
        refused = "origin" in headers and site != headers.get("host")
        await (WebSocketClose() if refused else app)(scope, receive, send)

    return guarded
