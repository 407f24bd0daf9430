"""Read the starter code that a teacher handed out."""

from collections.abc import Iterator, Sequence

from aicd.code.exclusions import installed_folder
from aicd.core.errors import InputError
from aicd.scan.read import limits
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.documents import other_parts, read_document
from aicd.scan.read.roots import open_archives, open_roots


def starter_code(templates: Sequence[str], unpacker: Unpacker) -> Iterator[list[str]]:
    """Yield the lines of each source file in these files, folders and archives."""
    total = 0
    for template in templates:
        root = open_archives(open_roots([template], unpacker)[0], unpacker)
        before, problems = total, [entry.reason for entry in root.entries if entry.reason]
        for entry in (part for it in root.entries for part in (it, *other_parts(it))):
            if entry.reason or installed_folder(entry.inner_path):
                continue
            document = read_document(entry)
            problems += filter(None, [document.reason])
            lines = document.lines
            total += sum(len(line) + 1 for line in lines)
            if total > limits.TEMPLATE_BYTES:
                raise InputError(f"The starter code is larger than {limits.in_megabytes(limits.TEMPLATE_BYTES)}.")
            yield lines
        if total == before:
            detail = f" ({problems[-1]})" if problems else ""
            raise InputError(f"The starter code {template} holds no source code that can be read{detail}.")
