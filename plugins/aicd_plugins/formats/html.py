from typing import TextIO

import attrs

from aicd import Format
from aicd.scan import Scan, write_scan_page


@attrs.define(kw_only=True, slots=False)
class Html(Format):
    """Writes one page with the results and the code or, with --submission, a case file to print."""

    suffixes = (".html", ".htm")
    needs_code = True

    def write(self, scan: Scan, out: TextIO) -> None:
        write_scan_page(scan, out)
