"""Who may talk to the server: this computer alone, or else whoever has the token."""

from ipaddress import ip_address
from secrets import compare_digest
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def guard(server: Flask, host: str, token: str | None, script_hashes: list[str]) -> None:
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'"
    )

    def cookie() -> str:
        return f"stancetree-{request.environ['SERVER_PORT']}"  # browsers share cookies across ports

    def matches(offered: str) -> bool:
        return token is not None and compare_digest(offered.encode(), token.encode())

    def check() -> None:
        if token is None:
            if urlsplit(f"//{request.host}").hostname not in {*LOOPBACK_NAMES, host}:
                abort(400, "This server answers only at its own address.")
        elif not (
            matches(request.args.get("token", "")) or matches(request.cookies.get(cookie(), ""))
        ):
            abort(403, "Open the whole address that the server printed, with its token.")
        if request.method not in ("GET", "HEAD"):
            foreign = request.origin is not None and urlsplit(request.origin).netloc != request.host
            if foreign or request.headers.get("Sec-Fetch-Site", "none") not in (
                "same-origin",
                "none",
            ):
                abort(403, "Other sites may not write here.")

    server.before_request_funcs.setdefault(None, []).insert(0, check)

    @server.after_request
    def finish(response: Response) -> Response:
        if token and matches(request.args.get("token", "")):
            response.set_cookie(cookie(), token, httponly=True, samesite="Lax")
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        return response
