"""What the pages share."""

import io
import os
import zipfile
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from jevkit import __version__
from jevkit.server.dashboard.formats import FILTERS
from jevkit.server.service import Service

BUILD_VARIABLE = "JEVKIT_BUILD"

_TEMPLATES = Environment(
    loader=PackageLoader("jevkit.server.dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= FILTERS
_TEMPLATES.globals |= {"version": __version__, "zip": zip}


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def build() -> str:
    """The commit and date that whoever built the image stamped it with."""
    return os.environ.get(BUILD_VARIABLE, "").strip()


def render(request: Request, name: str, /, status: int = 200, **values: Any) -> Response:
    template = _TEMPLATES.get_template(f"{name}.html")
    page = template.render(request=request, health=service_of(request).health(), build=build(), **values)
    return HTMLResponse(page.encode(errors="replace"), status)


def problem_page(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return render(request, "problem", 404, title="Not found", message="There is nothing at this address.")
    return render(request, "problem", 503, title="This page is unavailable", message=str(error))


def zip_download(name: str, files: dict[str, str]) -> Response:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    return Response(content.getvalue(), headers=headers, media_type="application/zip")
