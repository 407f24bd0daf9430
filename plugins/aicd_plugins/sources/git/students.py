"""Find students' own work in a course's pull requests, and anonymize it."""

import hashlib
import re
from collections import Counter, defaultdict
from datetime import date
from pathlib import PurePosixPath

from aicd import Repository, language_of_path
from aicd_plugins.sources.git.candidates import HUMAN, MAX_FILES_ADDED, Candidate
from aicd_plugins.sources.git.cleaning import with_credits_to
from aicd_plugins.sources.git.commits import changes, last_commit, start_of
from aicd_plugins.sources.git.listing import Entry
from aicd_plugins.sources.git.novelty import telling_lines

MAX_STARTER_SHARE = 0.5
MAX_COPIED_SHARE = 0.7
MAX_FILES_PER_AUTHOR = 10

_PULL_REQUESTS = "--glob=refs/pull/*/head"
_SHORTEST_HANDLE = 5
_FEWEST_AUTHORS_OF_A_COMMON_NAME = 5
# In other lines, a handle such as `master` is more likely a word of the program.
_NAMING_LINE = r"^[ \t]*(?://|/?\*|#|(?:package|import|namespace|using|use)\b).*"
_QUOTED_PATH = r'"[^"\n/]*/[^"\n]*"'


class Course:
    """A repository whose default branch is the starter code, and whose pull requests are students' answers."""

    def __init__(self, repository: Repository, entry: Entry, before: date) -> None:
        self._repository = repository
        self._entry = entry
        self._before = before
        self._starter_lines: set[int] = set()
        self._files_with_line: defaultdict[int, list[str]] = defaultdict(list)
        self._files_by_author: Counter[str] = Counter()
        self._identities: defaultdict[str, set[str]] = defaultdict(set)
        self._authors_of_part: defaultdict[str, set[str]] = defaultdict(set)
        # Every version of the starter code counts, since each class started from the one of its time.
        starter = last_commit(repository, entry.tip, before)
        for commit in changes(repository, starter) if starter else []:
            for path, blob in commit.files.items():
                if language_of_path(path):
                    self._starter_lines |= self._lines(blob)

    def answers(self) -> list[Candidate]:
        """Return each author's last version of each file before the cut-off, from commits that were never merged."""
        latest = {}
        for commit in changes(self._repository, _PULL_REQUESTS, f"^{self._entry.tip}"):
            if max(commit.authored, commit.committed) >= start_of(self._before):
                continue
            sources = {path: blob for path, blob in commit.files.items() if language_of_path(path)}
            if len(sources) > MAX_FILES_ADDED:
                continue
            author = "s" + _digest(f"{self._entry.owner} {_name_and_address(commit.author)[1].lower()}")
            self._identities[author].add(commit.author)
            for path, blob in sources.items():
                latest[author, path] = Candidate(path, blob, commit.id, HUMAN, author=author)
                for part in path.split("/"):
                    self._authors_of_part[part].add(author)
        return list(latest.values())

    def accept(self, answer: Candidate) -> bool:
        """Accept a file and return True, unless it is mostly starter code, a near copy or over its author's cap."""
        if self._files_by_author[answer.author] >= MAX_FILES_PER_AUTHOR:
            return False
        lines = self._lines(answer.blob)
        own = lines - self._starter_lines
        if not own or len(lines) - len(own) > MAX_STARTER_SHARE * len(lines):
            return False
        shared = Counter(blob for line in own for blob in self._files_with_line[line])
        if max(shared.values(), default=0) > MAX_COPIED_SHARE * len(own):
            return False
        for line in own:
            self._files_with_line[line].append(answer.blob)
        self._files_by_author[answer.author] += 1
        return True

    def anonymous_path(self, answer: Candidate) -> str:
        """Return a hashed path, since folders and files may be named after people. A common file name is kept."""
        path = PurePosixPath(answer.path)
        name = path.name if self._is_common(path.name) else f"file{path.suffix}"
        return f"{answer.author}/{_digest(answer.path)}/{name}"

    def anonymous_code(self, answer: Candidate, code: str) -> str:
        """Return the code with credited names, and the author's own name and address, replaced by the author's hash."""
        code = with_credits_to(answer.author, code)
        for identity in sorted(self._identities[answer.author]):
            code = _without_identity(code, identity, answer.author)
        # Many courses give each student a folder, which Go then repeats in its imports.
        folders = [folder for folder in answer.path.split("/")[:-1] if not self._is_common(folder)]
        return _without_handles(code, folders, answer.author, _QUOTED_PATH)

    def _is_common(self, part: str) -> bool:
        return len(self._authors_of_part[part]) >= _FEWEST_AUTHORS_OF_A_COMMON_NAME

    def _lines(self, blob: str) -> frozenset[int]:
        return telling_lines(self._repository.blob(blob) or b"")


def _without_identity(code: str, identity: str, alias: str) -> str:
    name, address = _name_and_address(identity)
    if "@" in address:
        code = re.sub(re.escape(address), alias, code, flags=re.IGNORECASE)
    words = [re.escape(word) for word in name.split()]
    if len(words) > 1 and len(name) > _SHORTEST_HANDLE:
        orders = "|".join("[ ,._-]{0,2}".join(order) for order in (words, words[::-1]))
        code = re.sub(orders, alias, code, flags=re.IGNORECASE)
    handles = [*name.split(), address.partition("@")[0].rpartition("+")[2]]
    return _without_handles(code, handles, alias, f"{_NAMING_LINE}|{_QUOTED_PATH}")


def _without_handles(code: str, handles: list[str], alias: str, places: str) -> str:
    if long := [re.escape(handle) for handle in handles if len(handle) >= _SHORTEST_HANDLE]:
        handle = re.compile(rf"(?<![^\W_])(?:{'|'.join(long)})(?![^\W_])", re.IGNORECASE)
        code = re.sub(places, lambda place: handle.sub(alias, place[0]), code, flags=re.MULTILINE)
    return code


def _name_and_address(identity: str) -> tuple[str, str]:
    name, _, address = identity.removesuffix(">").rpartition(" <")
    return name, address or name


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
