"""The largest inputs that a scan reads."""

MEGABYTE = 1 << 20

SOURCE_BYTES = MEGABYTE
# Most of a notebook is pictures. Its code has the limit above.
NOTEBOOK_BYTES = 50 * MEGABYTE
# Git hands over a whole file, though its start shows whether it is a video.
VIDEO_BYTES = 100 * MEGABYTE
TEMPLATE_BYTES = 20 * MEGABYTE
ROSTER_BYTES = 20 * MEGABYTE
# A larger file is not checked for being a scan's own earlier report.
REPORT_BYTES = 200 * MEGABYTE

ARCHIVE_BYTES = 4096 * MEGABYTE
ARCHIVE_FILES = 300_000
# Smaller, so that one student's archive can't use up the allowance of the class.
INNER_ARCHIVE_BYTES = 256 * MEGABYTE
INNER_ARCHIVE_FILES = 20_000
# Beyond what its own size makes plausible, an archive may unpack this much from the archives inside it.
ROOM_FOR_INNER_ARCHIVES = 2 * INNER_ARCHIVE_BYTES
# Code compresses about fourfold, so a ratio above this suggests a zip bomb.
PACKING_RATIO = 100
BYTES_AT_ANY_RATIO = 64 * MEGABYTE
ARCHIVE_DEPTH = 4
FOLDER_DEPTH = 100


def in_megabytes(size: int) -> str:
    return f"{size // MEGABYTE:,} MB"
