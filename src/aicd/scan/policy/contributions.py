"""A proposed change's author and policy, and the outcome of checking it against a gate."""

import re
from collections.abc import Sequence

import attrs

from aicd.code.disclosures import DENIAL
from aicd.scan.policy.pull_requests import PullRequest
from aicd.scan.policy.rules import Policy


@attrs.frozen(kw_only=True)
class Contribution:
    policy: Policy | None = None
    pull_request: PullRequest | None = None
    messages: Sequence[tuple[str, str]] = ()
    """The author and the message of each commit."""
    is_patch: bool = False
    """Whether the change is a patch file, which has no base to read a policy from."""

    @property
    def terms(self) -> Policy:
        """The policy, or the defaults that apply to a gate without one."""
        return self.policy or Policy(allow="anything")

    @property
    def has_label(self) -> bool:
        labels = self.pull_request.labels if self.pull_request else ()
        return self.terms.label.casefold() in map(str.casefold, labels)

    @property
    def has_trailer(self) -> bool:
        if not self.terms.trailer:
            return False
        # A commit template's placeholder, such as `<yes or no>`, doesn't count.
        trailer = re.compile(rf"^{self.terms.trailer}:[ \t]*(?!yes ?/ ?no)(\w.*)", re.IGNORECASE | re.MULTILINE)
        return any(not DENIAL.match(value) for _, message in self.messages for value in trailer.findall(message))

    @property
    def is_trusted(self) -> bool:
        """Whether the policy trusts the author. Anyone can forge an address, so a known account overrides it."""
        trusted = set(map(str.casefold, self.terms.trusted))
        if self.pull_request and self.pull_request.account:
            return self.pull_request.account.casefold() in trusted
        addresses = {author.rpartition("<")[2].removesuffix(">").casefold() for author, _ in self.messages}
        return bool(addresses) and addresses <= trusted


@attrs.frozen
class Problem:
    summary: str
    evidence: Sequence[str]
    """Lines that quote the change, so a page must show them as plain text."""
    advice: str
    """What the contributor can do next."""


@attrs.frozen
class Outcome:
    """Whether a scan fails a gate."""

    gate: str
    problems: Sequence[Problem] = ()
    remark: str = ""
    """Why it passes, or else how a maintainer can override the failure."""

    @property
    def fails(self) -> bool:
        return bool(self.problems)
