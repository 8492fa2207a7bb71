"""Files going out to the browser, and coming in from it."""

from importlib.resources import files
from io import BytesIO

from flask import Flask, Response, abort, request, send_file

from dashboard.actions import ACTIONS, Outcome, perform
from dashboard.callbacks import DOWNLOADS
from dashboard.pages import route
from dashboard.view import Site, View
from precompute.errors import UserError
from precompute.exports import workbook
from precompute.spreadsheets import csv_bytes

DOWNLOADS.setdefault(
    "tables.xlsx", lambda view: workbook(view.study, [view.k] if view.study.ks else None)
)


def register(server: Flask, site: Site) -> None:
    def sent(content: bytes, name: str) -> Response:
        return send_file(BytesIO(content), as_attachment=True, download_name=name)

    def asked() -> View:
        return View(site, request.full_path)

    @server.get("/plotly.js")
    def plotly() -> Response:
        return send_file(str(files("plotly") / "package_data" / "plotly.min.js"))

    @server.get("/download/chart.csv")
    def chart_data() -> Response:
        view = View(site, request.args["address"])
        route(view)[0].render(view)
        chart = view.charts.get(request.args["chart"]) or abort(404)
        return sent(csv_bytes(chart.table), f"{chart.id}.csv")

    @server.post("/upload/<what>")
    def upload(what: str) -> Outcome:
        if site.read_only:
            abort(403, "This dashboard is read-only.")
        receive = ACTIONS.get(f"upload_{what}") or abort(404)
        return perform(asked(), receive, name=request.args["name"], content=request.stream)

    @server.get("/download/<name>")
    def download(name: str) -> Response:
        make = DOWNLOADS.get(name) or abort(404)
        return sent(make(asked()), name)

    @server.errorhandler(UserError)
    def refuse(error: UserError) -> Response:
        return Response(str(error), 400, mimetype="text/plain")
