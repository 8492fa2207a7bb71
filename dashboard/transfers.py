"""Files going out to the browser, and coming in from it."""

from importlib.resources import files
from io import BytesIO

from flask import Flask, Response, abort, request, send_file

from dashboard.actions import Outcome, perform
from dashboard.pages import route
from dashboard.report import report_html
from dashboard.view import Site, View
from precompute.errors import UserError
from precompute.exports import workbook
from precompute.spreadsheets import csv_bytes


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

    @server.get("/download/tables.xlsx")
    def tables() -> Response:
        view = asked()
        return sent(workbook(view.study, [view.k] if view.study.ks else None), "tables.xlsx")

    @server.get("/download/report.html")
    def report() -> Response:
        return sent(report_html(View(site, request.full_path, shared=True)).encode(), "report.html")

    @server.post("/upload/<any(survey, answers):what>")
    def upload(what: str) -> Outcome:
        if site.read_only:
            abort(403, "This dashboard is read-only.")
        return perform(
            asked(), f"upload_{what}", {"name": request.args["name"], "content": request.stream}
        )

    @server.errorhandler(UserError)
    def refuse(error: UserError) -> Response:
        return Response(str(error), 400, mimetype="text/plain")
