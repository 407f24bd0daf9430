import attrs
import numpy as np
import pytest
from scipy.sparse import csr_array

from aicd import FeatureEncoder, Rows, SettingError, Source
from aicd_plugins.encoders.joined import JoinedEncoder
from aicd_plugins.sources.combined import CombinedSource


@attrs.define(kw_only=True, slots=False)
class Named(Source):
    names: tuple

    def splits(self):
        return self.names

    def read(self, split):
        yield Rows({"code": [split]})

    def read_unlabelled(self, split):
        yield Rows({"code": [f"unlabelled {split}"]})


@attrs.define(kw_only=True, slots=False)
class Counts(FeatureEncoder):
    letters: str
    sparse: bool = False

    def encode(self, rows):
        counts = np.array([[code.count(letter) for letter in self.letters] for code in rows.code])
        return csr_array(counts) if self.sparse else counts

    def describe(self, row, columns):
        return [(self.letters[column], None) for column in columns]


SOURCES = {"a": Named(names=("train", "test")), "b": Named(names=("train",))}


def read(source, split):
    rows = Rows.concat(list(source.read(split)))
    return list(zip(rows["source"], rows.code, strict=True))


def test_splits_join_by_name_or_as_listed():
    assert read(CombinedSource(sources=SOURCES), "train") == [("a", "train"), ("b", "train")]
    assert read(CombinedSource(sources=SOURCES), "test") == [("a", "test")]
    listed = CombinedSource(sources=SOURCES, join={"train": ("b.train", "a.test")})
    assert (listed.splits(), read(listed, "train")) == (["train"], [("b", "train"), ("a", "test")])


@pytest.mark.parametrize("part", ["c.train", "b.test"])
def test_a_missing_part_is_named(part):
    with pytest.raises(SettingError, match="unknown"):
        read(CombinedSource(sources=SOURCES, join={"train": (part,)}), "train")


def test_encoders_join_and_keep_their_descriptions():
    joined, rows = (
        JoinedEncoder(encoders={"x": Counts(letters="ab"), "y": Counts(letters="c", sparse=True)}),
        Rows({"code": ["abbccc"]}),
    )
    joined.fit(rows)
    assert joined.encode(rows).toarray().tolist() == [[1, 2, 3]]
    assert joined.describe(rows, [2, 0]) == [("c", None), ("a", None)]


def test_each_source_reads_its_own_unlabelled_rows():
    (rows,) = CombinedSource(sources=SOURCES).read_unlabelled("test")
    assert list(rows.code) == ["unlabelled test"]
