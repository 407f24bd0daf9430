"""The platform `gradescope`."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

import attrs

import aicd

_METADATA = "submission_metadata.yml"


@attrs.define(kw_only=True, slots=False)
class Gradescope(aicd.Platform):
    """Reads Gradescope exports: `submission_NUMBER/`, with the students' names in `submission_metadata.yml`."""

    example: ClassVar = {"submission_1/a.py": "submission_1", "submission_2/a.py": "submission_2"}

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        groups = _submitters(folder.items[_METADATA].text()) if _METADATA in folder.items else {}
        names = {key: " & ".join(it.name or it.ids[0] for it in people) for key, people in groups.items()}
        uses = Counter(names.values())
        for item, found in folder.matching(r"(submission_(\d+))(?:\.\w+)?$"):
            key, number = found.groups()
            name, people = names.get(key) or key, groups.get(key, ())
            if people and uses[name] > 1:
                name = f"{name}_{next(iter(people[0].ids), number)}"
            yield aicd.Upload(item.name, name, people, is_unique=all(it.ids for it in people))

    def needs(self, name: str) -> bool:
        return name == _METADATA


def _submitters(text: str) -> dict[str, tuple[aicd.Person, ...]]:
    """Return the students of each `submission_NUMBER`."""
    import yaml

    def person(record: dict[str, str]) -> aicd.Person:
        name, *ids = (str(record.get(f":{key}") or record.get(key) or "") for key in ("name", "sid", "email"))
        return aicd.Person(name, tuple(filter(None, ids)))

    try:
        # The base loader builds only strings, lists and dicts, whatever Ruby's tags ask for.
        records = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            key.partition(".")[0]: tuple(filter(any, map(person, it.get(":submitters") or it.get("submitters") or ())))
            for key, it in records.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError, RecursionError):
        aicd.note(f"{_METADATA} can't be read, so the submissions keep their numbers.")
        return {}
