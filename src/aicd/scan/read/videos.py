"""Tell an MPEG video from TypeScript, which has the same extensions."""

import re

START_BYTES = 1024

# Each packet starts with `G`, and a camcorder puts four bytes before it. No program can begin as the first one must,
# outside a comment or a string, so code can't pass for a video.
_PACKETS = re.compile(
    rb"(?=(?:[^/#\"'`]{4})?G[A-_]?[\0-\x08\x0e-\x1f@])(?:(?:G.{187}){5}|(?:.{4}G.{187}){5})", re.DOTALL
)


def may_be_video(path: str) -> bool:
    return path.lower().endswith((".ts", ".mts"))


def is_video(start: bytes) -> bool:
    """Return whether a file that starts with these bytes is an MPEG transport stream."""
    return bool(_PACKETS.match(start))
