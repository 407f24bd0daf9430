"""Run `aicd` commands, given as JSON, in a process that may reach only the server at HF_ENDPOINT."""

import json
import os
import sys
from urllib.parse import urlsplit

from aicd.cli.main import main

ENDPOINT = urlsplit(os.environ["HF_ENDPOINT"])


def stop_at_other_addresses(event, arguments):
    address = {"socket.getaddrinfo": arguments[:2], "socket.connect": arguments[-1:] and arguments[-1]}.get(event)
    if isinstance(address, tuple) and address[:2] != (ENDPOINT.hostname, ENDPOINT.port):
        print(f"Stopped before a request to {address}.", file=sys.stderr, flush=True)
        os._exit(3)  # The libraries would swallow an exception.


if __name__ == "__main__":
    sys.addaudithook(stop_at_other_addresses)
    for command in json.loads(sys.argv[1]):
        sys.argv = ["aicd", *command]
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
