"""A pull request's author, description and labels."""

import json
from pathlib import Path

import attrs

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError
from aicd.scan.read.entries import size_refusal


@attrs.frozen(kw_only=True)
class PullRequest:
    description: str
    account: str | None = None
    """The author's account, as `@name`."""
    labels: tuple[str, ...] = ()


def read_pull_request(path: Path) -> PullRequest:
    """Read the JSON of a GitHub event, of `gh pr view` or of GitLab's API. Any other file is a description alone.

    The file's name decides, since a contributor could write JSON with labels into a description.
    """
    try:
        text = None if size_refusal(path.stat().st_size) else decode_source(path.read_bytes())
        if text is None:
            raise ValueError("it is binary or too large")
        if path.suffix.lower() != ".json":
            return PullRequest(description=text)
        record = json.loads(text)
        record = record.get("pull_request", record)
        if record.keys().isdisjoint(["body", "description"]):
            raise ValueError("it has no field `body` or `description`")
        author = record.get("user") or record.get("author") or {}
        account = author.get("login") or author.get("username")
        if account and account.startswith("app/"):  # `gh` spells a bot's account in its own way.
            account = f"{account.removeprefix('app/')}[bot]"
        return PullRequest(
            description=f"{record.get('title') or ''}\n\n{record.get('body') or record.get('description') or ''}",
            account=account and f"@{account}",
            labels=tuple(it if isinstance(it, str) else str(it["name"]) for it in record.get("labels") or ()),
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"Can't read {path} as a pull request: {getattr(error, 'strerror', error)}.") from None
