"""The starter code that a teacher handed out."""

from collections.abc import Iterator, Sequence

from aicd.code.exclusions import installed_folder
from aicd.core.errors import InputError
from aicd.scan.read import limits
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.documents import NoCodeError, other_parts, read_document
from aicd.scan.read.roots import open_archives, open_roots


def starter_code(templates: Sequence[str], unpacker: Unpacker) -> Iterator[list[str]]:
    """The lines of each source file in these files, folders and archives."""
    total = 0
    for template in templates:
        (root,) = open_roots([template], unpacker)
        open_archives(root, unpacker)
        before, problems = total, [entry.reason for entry in root.entries if entry.reason]
        for entry in (part for it in root.entries for part in (it, *other_parts(it, unpacker.encoding))):
            if entry.reason or installed_folder(entry.inner_path):
                continue
            try:
                lines = read_document(entry.path, entry.read(), unpacker.encoding, entry.language).lines
            except NoCodeError as error:
                problems.append(str(error))
                continue
            total += sum(len(line) + 1 for line in lines)
            if total > limits.TEMPLATE_BYTES:
                raise InputError(f"--template holds more than {limits.in_megabytes(limits.TEMPLATE_BYTES)} of code.")
            yield lines
        if total == before:
            detail = f" ({problems[-1]})" if problems else ""
            raise InputError(f"--template {template} holds no source code that can be read{detail}.")
