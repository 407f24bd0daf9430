"""A server on loopback that answers the Hub's read requests from a folder."""

import hashlib
import json
import re
import shutil
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, unquote, urlsplit

COMMIT = "1" * 40
_REPOSITORY = r"(?P<name>[\w.-]+/[\w.-]+)"
_FILE = re.compile(rf"/(?:(?P<kind>datasets)/)?{_REPOSITORY}/resolve/\w+/(?P<path>.+)")
_API = re.compile(
    rf"/api/(?P<kind>datasets|models)/{_REPOSITORY}(?:/(?P<call>revision|tree|paths-info)/\w+/?(?P<path>.*))?"
)


@contextmanager
def serving(root):
    """Serve `root/models/OWNER/NAME` and `root/datasets/OWNER/NAME`. The server lists its `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.root, server.requests, server.url = root, [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        path = unquote(address.path)
        self.server.requests.append(f"{self.command} {path}")
        form = parse_qs(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())
        match = _API.fullmatch(path) or _FILE.fullmatch(path)
        if not match or not (folder := self.server.root / (match["kind"] or "models") / match["name"]).is_dir():
            return self._send_missing("RepoNotFound")
        target = folder / (match["path"] or "")
        if not (target.exists() and target.resolve().is_relative_to(folder.resolve())):
            return self._send_missing("EntryNotFound")
        if match.re is _FILE:
            return self._send_file(target)
        if match["call"] == "tree":
            pattern = "**/*" if "recursive=true" in address.query.lower() else "*"
            return self._send_json([_entry(folder, it) for it in sorted(target.glob(pattern))])
        if match["call"] == "paths-info":
            return self._send_json([_entry(folder, folder / it) for it in form["paths"] if (folder / it).exists()])
        files = [{"rfilename": it.relative_to(folder).as_posix()} for it in folder.rglob("*") if it.is_file()]
        return self._send_json({"id": match["name"], "sha": COMMIT, "private": False, "siblings": files})

    do_HEAD = do_POST = do_GET

    def log_message(self, *_):
        pass

    def _send_missing(self, code):
        self._send_headers(404, 0, {"X-Error-Code": code})

    def _send_json(self, value):
        body = json.dumps(value).encode()
        self._send_headers(200, len(body), {"Content-Type": "application/json"})
        self.wfile.write(body)

    def _send_file(self, path):
        self._send_headers(200, path.stat().st_size, {"ETag": f'"{_object_id(path)}"'})
        if self.command == "GET":
            with path.open("rb") as file:
                shutil.copyfileobj(file, self.wfile)

    def _send_headers(self, status, length, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": length, "X-Repo-Commit": COMMIT}).items():
            self.send_header(name, value)
        self.end_headers()


def _entry(folder, path):
    kind = "file" if path.is_file() else "directory"
    name = path.relative_to(folder).as_posix()
    return {"type": kind, "path": name, "size": path.stat().st_size, "oid": _object_id(path)}


def _object_id(path):
    return hashlib.sha1(str(path).encode()).hexdigest()
