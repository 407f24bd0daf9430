import json
from typing import TextIO

import attrs

from aicd import Format
from aicd.scan import Scan


@attrs.define(kw_only=True, slots=False)
class Jsonl(Format):
    """Writes a line of JSON for each file."""

    suffixes = (".jsonl", ".json")

    def write(self, scan: Scan, out: TextIO) -> None:
        out.writelines(json.dumps(file.record()) + "\n" for file in scan.files)
