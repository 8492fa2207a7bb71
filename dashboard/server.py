"""Building the Dash app and serving it."""

import errno
import gc
import logging
import mimetypes
import re
import socket
import sys
import time
import webbrowser
from importlib import import_module
from secrets import token_urlsafe
from threading import Thread
from typing import Any
from urllib.parse import quote, urlencode

import click
import waitress
from dash import Dash, _dash_renderer
from threadpoolctl import threadpool_limits

from dashboard import access, callbacks, frame, routing, transfers
from dashboard.jobs import ROOT
from dashboard.pages import all_pages
from dashboard.view import Site, View
from precompute import limits
from precompute.errors import UserError

PORTS = range(8050, 8100)
WINDOWS_ACCESS_DENIED = 10013
THREADS = 8
FIRST_PAGE_SECONDS = 2
SWITCH_SECONDS = 0.0002  # by default a page waits 5 ms for a busy thread after each array operation
INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="{icon}">{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}<!--{%favicon%}--></body>
</html>"""


class Dashboard(Dash):
    def interpolate_index(self, *arguments: Any, **parts: Any) -> str:
        """Without Babel's polyfill, whose stand-ins for built-in functions slow Plotly down."""
        page: str = super().interpolate_index(*arguments, **parts)
        return re.sub(r'<script src="[^"]*/polyfill@[^"]*"></script>', "", page)


def _icon() -> str:
    """Inline, or the browser would ask for it again at every change of the address."""
    return "data:image/svg+xml," + quote((ROOT / "assets" / "favicon.svg").read_text())


def create_app(site: Site, host: str = "127.0.0.1", token: str | None = None) -> Dash:
    _dash_renderer._set_react_version("19.2.4")  # Mantine's; it is how Dash documents the choice
    import_module("dash_ag_grid")  # Dash sends the scripts of the libraries imported by now
    all_pages()  # importing a page declares its callbacks
    # Python takes these from the Windows registry, where other programs may have changed them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("image/svg+xml", ".svg")
    app = Dashboard(
        __name__,
        title="stancetree",
        update_title="",
        assets_folder=str(ROOT / "assets"),
        assets_path_ignore=["report"],
        index_string=INDEX.replace("{icon}", _icon()),
        suppress_callback_exceptions=True,  # a page's controls exist only while it is shown
        hooks={"request_post": "stancetree.keepUnchanged"},  # in assets/unchanged.js
    )
    app.layout = frame.layout()
    routing.register(app, site)
    callbacks.register(app, site)
    transfers.register(app.server, site)
    access.guard(app.server, host, token, list(app.csp_hashes()))
    return app


def listen(host: str, port: int | None) -> socket.socket:
    """On the given port, or else on the first free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for number in PORTS if port is None else [port]:
        try:
            return socket.create_server((host, number), family=family)
        except OSError as error:
            # Windows answers "access denied" (10013) for a port that Hyper-V has reserved.
            if error.errno not in (errno.EADDRINUSE, errno.EACCES, WINDOWS_ACCESS_DENIED):
                raise UserError(
                    f"Cannot listen on {host} port {number}. Check --host and --port."
                ) from error
    raise UserError(f"Port {port or PORTS[0]} is in use or reserved. Choose another with --port.")


def _warm_up(site: Site) -> None:
    """Read the study while the browser loads its scripts, and later what only some views need."""
    routing.draw(View(site, "/topics"))
    time.sleep(FIRST_PAGE_SECONDS)
    for module in "scipy.interpolate", "precompute.analysis.prediction", "precompute.scoring":
        import_module(module)


def serve(
    site: Site, host: str, listener: socket.socket, browser: bool, question: str | None = None
) -> None:
    """Prints the address, which opens at `question` if one is given, and serves until stopped."""
    token = None if access.is_loopback(host) else token_urlsafe(24)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        create_app(site, host, token).server,
        sockets=[listener],
        threads=THREADS,
        connection_limit=400,
        max_request_body_size=limits.FILE_BYTES,
    )
    name = (
        socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    )
    query = urlencode(
        {key: value for key, value in (("token", token), ("question", question)) if value}
    )
    address = f"http://{name}:{listener.getsockname()[1]}/?{query}".removesuffix("?")
    click.echo(f"stancetree is at {address}\nPress Ctrl-C to stop.")
    if browser:
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    gc.freeze()  # later collections pass over all that was imported
    gc.enable()
    sys.setswitchinterval(SWITCH_SECONDS)
    threadpool_limits(1, "blas")  # its threads spin after a product, and slow the browser down
    Thread(target=_warm_up, args=(site,), daemon=True).start()
    server.run()
