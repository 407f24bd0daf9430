from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicd.cli import options
from aicd.cli.scan import Encoding, Exclude

Folder = Annotated[
    Path | None,
    Argument(metavar="FOLDER", help="A course's folder, which may be new. Default: each course in ~/aicd-courses."),
]
Port = Annotated[int, Option(min=0, max=65535, help="The port on this machine. 0 takes any free one.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Only print the address.")]


def serve(
    folder: Folder = None,
    detector: options.DetectorName = "fast",
    port: Port = 0,
    no_browser: NoBrowser = False,
    exclude: Exclude = None,
    encoding: Encoding = None,
) -> None:
    """Work through a course in the browser, and keep your decisions. Students' code stays on this machine."""
    import sys
    import webbrowser
    from threading import Thread

    from aicd.app.server import Server
    from aicd.app.workspace import Workspace
    from aicd.output.progress import showing_progress

    with showing_progress():
        opened = options.open_detector(detector, quiet=True)
    server = Server(Workspace(folder, opened, exclude or (), encoding), port)
    print(server.url, flush=True)
    print("Open this address in a browser on this machine. Press Ctrl+C to stop.", file=sys.stderr)
    if not no_browser:
        Thread(target=webbrowser.open, args=[server.launch_url], daemon=True).start()
    server.run()
