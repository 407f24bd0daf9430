"""The `combined` source."""

from collections.abc import Iterator, Sequence

import attrs

from aicd import Rows, SettingError, Source, unknown


@attrs.define(kw_only=True, slots=False)
class CombinedSource(Source):
    """Concatenates several `sources`. A split joins their splits of that name, or those that `join` lists for it.

    `join` names a part as `source.split`.
    """

    sources: dict[str, Source]
    join: dict[str, tuple[str, ...]] = attrs.field(factory=dict)

    def __attrs_post_init__(self) -> None:
        for split, parts in self.join.items():
            for name in (part.partition(".")[0] for part in parts):
                if name not in self.sources:
                    raise SettingError(f"join.{split}", unknown("source", name, self.sources))

    def splits(self) -> Sequence[str]:
        return list(self.join or dict.fromkeys(split for source in self.sources.values() for split in source.splits()))

    def read(self, split: str) -> Iterator[Rows]:
        for name, inner in self._parts(split):
            for rows in self.sources[name].read(inner):
                yield rows if "source" in rows else rows.with_columns(source=[name] * len(rows))

    def read_unlabelled(self, split: str) -> Iterator[Rows]:
        for name, inner in self._parts(split):
            yield from self.sources[name].read_unlabelled(inner)

    def _parts(self, split: str) -> Iterator[tuple[str, str]]:
        """Yield the name of each source that this split joins, with the name of that source's own split."""
        by_name = [
            f"{name}.{split}" for name, source in self.sources.items() if not self.join and split in source.splits()
        ]
        for name, _, inner in (part.partition(".") for part in self.join.get(split, by_name)):
            if inner not in self.sources[name].splits():
                raise SettingError(
                    f"data.join.{split}", unknown(f"split of {name}", inner, self.sources[name].splits())
                )
            yield name, inner
