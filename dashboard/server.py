"""Building the Dash app and serving it."""

import errno
import logging
import socket
import sys
import time
import webbrowser
from importlib import import_module
from secrets import token_urlsafe
from threading import Thread

import click
import waitress
from dash import Dash

from dashboard import access, callbacks, frame, transfers
from dashboard.jobs import ROOT
from dashboard.view import Site, View
from precompute import limits
from precompute.errors import UserError

PORTS = range(8050, 8100)
THREADS = 8
FIRST_PAGE_SECONDS = 2
SWITCH_SECONDS = 0.0002  # by default a page waits 5 ms for a busy thread after each array operation
INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/favicon.svg">{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}<!--{%favicon%}--></body>
</html>"""


def create_app(site: Site, host: str = "127.0.0.1", token: str | None = None) -> Dash:
    app = Dash(
        __name__,
        title="stancetree",
        update_title="",
        assets_folder=str(ROOT / "assets"),
        assets_path_ignore=["report"],
        external_scripts=["/plotly.js"],  # with the page: loading it later would hold up a click
        index_string=INDEX,
    )
    app.layout = frame.layout()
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
            if error.errno != errno.EADDRINUSE:
                raise UserError(
                    f"Cannot listen on {host} port {number}. Check --host and --port."
                ) from error
    raise UserError(f"Port {port or PORTS[0]} is in use. Choose another with --port.")


def _warm_up(site: Site) -> None:
    """Read the study while the browser loads its scripts, and later what only some views need."""
    callbacks.draw(View(site, "/topics"))
    time.sleep(FIRST_PAGE_SECONDS)
    for module in "scipy.interpolate", "precompute.analysis.prediction", "precompute.scoring":
        import_module(module)


def serve(site: Site, host: str, listener: socket.socket, browser: bool) -> None:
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
    address = f"http://{name}:{listener.getsockname()[1]}/" + (f"?token={token}" if token else "")
    click.echo(f"stancetree is at {address}\nPress Ctrl-C to stop.")
    if browser:
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    sys.setswitchinterval(SWITCH_SECONDS)
    Thread(target=_warm_up, args=(site,), daemon=True).start()
    server.run()
