"""The web server, which accepts only local requests, and only at an address with a random token."""

import logging
import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, request
from waitress.server import create_server
from werkzeug.exceptions import Forbidden
from werkzeug.utils import redirect

from aicd.app.views import answers, assignments, courses, deleting, pages, pairs, students
from aicd.app.workspace import Workspace
from aicd.core.errors import InputError
from aicd.scan.read import limits

_HOST = "127.0.0.1"
_THREADS = 8
_LARGEST_FORM = 8 * limits.MEGABYTE
_MAX_FORM_PARTS = 20_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Server:
    """Serves the app. Its token is in the path, since a browser would also send a cookie to other local ports."""

    def __init__(self, workspace: Workspace, port: int = 0) -> None:
        self._token = secrets.token_urlsafe(24)
        self._launch_tokens = [secrets.token_urlsafe(24)]
        self._app = make_app(workspace, self._token)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        try:
            self._server = create_server(
                self._guarded, host=_HOST, port=port, threads=_THREADS, max_request_body_size=limits.ARCHIVE_BYTES
            )
        except OSError as error:
            raise InputError(f"Port {port} can't be used ({error.strerror}). Leave out --port.") from error
        origin = f"http://{_HOST}:{self._server.effective_port}"  # type: ignore[union-attr]
        self.url = f"{origin}/{self._token}/"
        self.launch_url = f"{origin}/{self._launch_tokens[0]}/"
        """A single-use address for opening the browser, since other local users can read that command's arguments."""

    def run(self) -> None:
        """Answer until the process is interrupted."""
        self._server.run()

    def _guarded(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        given, _, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        if secrets.compare_digest(given.encode(), self._token.encode()):
            return self._app(environ | {"SCRIPT_NAME": f"/{self._token}", "PATH_INFO": f"/{rest}"}, start)
        if any(secrets.compare_digest(given.encode(), it.encode()) for it in self._launch_tokens):
            self._launch_tokens.clear()
            return redirect(self.url)(environ, start)
        return Forbidden("Open the whole address that aicd serve printed. It changes at each start.")(environ, start)


def make_app(workspace: Workspace, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(
        SECRET_KEY=secrets.token_bytes(),
        SESSION_COOKIE_PATH=f"/{token}/",
        SESSION_COOKIE_SAMESITE="Strict",
        TRUSTED_HOSTS=[_HOST, "localhost"],
        MAX_CONTENT_LENGTH=limits.ARCHIVE_BYTES,
        MAX_FORM_MEMORY_SIZE=_LARGEST_FORM,
        MAX_FORM_PARTS=_MAX_FORM_PARTS,
    )
    app.extensions["workspace"] = workspace
    for module in (pages, courses, assignments, answers, students, pairs, deleting):
        app.register_blueprint(module.routes)
    app.before_request(_check_origin)
    app.after_request(_add_headers)
    return app


def _check_origin() -> Response | None:
    if request.origin in (None, f"http://{request.host}"):
        return None
    return Response("Only the app's own pages may send this.", 403)


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
