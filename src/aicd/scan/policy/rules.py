"""A project's policy on AI, as its repository stores it."""

import re
from pathlib import Path
from typing import Literal

import attrs
import tomli

from aicd.code.decoding import decode_source
from aicd.code.git import Repository
from aicd.core.errors import InputError, SettingError
from aicd.recipe.convert import structure
from aicd.scan.read.revisions import present_blobs

POLICY_FILE = ".aicd-policy.toml"
ANYTHING, DISCLOSED, NONE = "anything", "disclosed", "none"


@attrs.frozen(kw_only=True)
class Policy:
    allow: Literal["anything", "disclosed", "none"]
    trusted: tuple[str, ...] = ()
    """The accounts, as `@name`, and the e-mail addresses of those whose changes always pass."""
    label: str = "aicd-approved"
    """The pull request label with which a maintainer overrides any failure."""
    trailer: str | None = None
    """The commit trailer with which a contributor says that flagged code is their own."""
    agents: tuple[str, ...] = ()
    """Names and addresses that count as agents, beside the known ones."""
    exclude: tuple[str, ...] = ()

    def __attrs_post_init__(self) -> None:
        if wrong := [it for it in self.trusted if not re.fullmatch(r"[^\s@]*@[^\s@]+", it)]:
            raise SettingError("trusted", f"takes accounts such as '@name' and e-mail addresses, not {wrong[0]!r}.")
        if self.trailer is not None and not re.fullmatch(r"[A-Za-z][\w-]*", self.trailer):
            raise SettingError("trailer", f"must be a trailer's name, such as 'Written-by-hand', not {self.trailer!r}.")
        if not all(it.strip() for it in self.agents):
            raise SettingError("agents", "contains an empty name.")


def _parsed(data: bytes, source: str) -> Policy:
    try:
        return structure(tomli.loads(decode_source(data) or ""), Policy)
    except (tomli.TOMLDecodeError, InputError) as error:
        raise InputError(f"Can't read the policy {source}: {error}") from None


def read_policy(path: Path) -> Policy:
    if not path.is_file():
        raise InputError(f"There is no policy file {path}.")
    return _parsed(path.read_bytes(), str(path))


def stored_policy(repository: Repository, commit: str) -> Policy | None:
    """Return a commit's policy, or None if it has none. An empty `commit` stands for the index."""
    if not (blob := repository.answer("rev-parse", "--verify", "--quiet", f"{commit}:{POLICY_FILE}")):
        return None
    source = f"{POLICY_FILE} in {f'commit {commit[:10]}' if commit else 'the index'}"
    if not present_blobs(repository, {blob}):
        raise InputError(f"This clone lacks the policy {source}. Clone it without --filter.")
    return _parsed(repository.blob(blob) or b"", source)
