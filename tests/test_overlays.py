"""Patterns, removals and copies in overlays and settings."""

import pytest

import aicd
from aicd.recipe.convert import unstructure

A = "udaythalavesh_subtask_a"


def thresholds(*overlays, settings=()):
    recipe = aicd.check(A, *overlays, settings=settings)
    monitor = recipe.members["codebert"].phases["main"].monitor
    return unstructure(monitor.postprocessors), unstructure(recipe.postprocessors)


@pytest.mark.parametrize("setting", ["members.codebrt*.optimizer.batch_size=8", "members.*.phases.stage*.epochs=1"])
def test_a_pattern_that_matches_nothing_is_refused(setting):
    with pytest.raises(aicd.InputError, match=r"--set: members\..*\*: the pattern matches nothing. Names here: \w"):
        aicd.check("malto_subtask_c", settings=[setting])


def test_an_inner_pattern_needs_a_match_in_only_one_member():
    members = aicd.check("malto_subtask_c", settings=["members.*.phases.*3.epochs=7"]).members
    assert [[it.epochs for it in member.phases.values()] for member in members.values()] == [[2, 3, 7], [2, 3]]


@pytest.mark.parametrize(
    ("recipe", "length"), [(A, 96), ("codebert_baseline", 96), ("malto_subtask_b", 64), ("malto_subtask_c", 64)]
)
def test_the_shipped_overlays_suit_every_neural_recipe(recipe, length):
    assert {it.encoder.max_length for it in aicd.check(recipe, "small").members.values()} == {length}
    assert list(aicd.check(recipe, "small", "corpus_a", "ngrams").members) == ["ngrams"]


def test_false_unsets_a_row_cap():
    recipe = aicd.check(A, "small", settings=["splits.max_train=false", "members.*.phases.*.sampler.per_stratum=false"])
    assert (recipe.splits.max_train, recipe.splits.max_tune) == (None, 300)
    assert recipe.members["codebert"].phases["main"].sampler.per_stratum is None


@pytest.mark.parametrize(
    ("overlays", "settings", "expected"),
    [
        ([], [], {"ties": "first", "flip": "auto"}),
        (["always_flip"], [], {"flip": "always"}),
        (["fixed_threshold"], [], {"fixed": 0.5}),
        ([], ["postprocessors.threshold.step=0.01"], {"step": 0.01}),
    ],
)
def test_one_threshold_setting_reaches_both_the_epochs_and_the_final_search(overlays, settings, expected):
    each_epoch, final = thresholds(*overlays, settings=settings)
    assert each_epoch == final
    assert expected.items() <= final["threshold"].items()


def test_a_copy_can_be_overridden_and_goes_with_its_original():
    each_epoch, final = thresholds(
        settings=["members.codebert.phases.main.monitor.postprocessors.threshold.flip=never"]
    )
    assert (each_epoch["threshold"]["flip"], final["threshold"]["flip"]) == ("never", "auto")
    assert thresholds(settings=["postprocessors.threshold=false"]) == ({}, {})


@pytest.mark.parametrize("source", ["postprocessors.treshold", "postprocessors", "postprocessors.again", "seed"])
def test_a_copy_of_a_missing_table_or_of_itself_is_refused(source):
    with pytest.raises(aicd.InputError, match=r"postprocessors\.again\.same_as: must name a table"):
        aicd.check("quickstart", settings={"postprocessors.again.same_as": source})


def test_both_unixcoder_checkpoints_vote_in_subtask_c_and_each_model_has_half():
    ensemble = aicd.check("malto_subtask_c").ensemble
    assert dict(zip(ensemble.voters, ensemble.weights, strict=True)) == {
        "unixcoder.phase2.best": 0.25,
        "unixcoder.phase3.latest": 0.25,
        "codet5.phase2.best": 0.5,
    }


@pytest.mark.parametrize(
    ("settings", "votes"),
    [
        (["members.codet5=false"], {"unixcoder.phase2.best": 0.40, "unixcoder.phase3.latest": 0.18}),
        (["members.unixcoder=false"], {"codet5.phase2.best": 0.42}),
        (["members.unixcoder.phases.phase3=false"], {"unixcoder.phase2.best": 0.40, "codet5.phase2.best": 0.42}),
        (
            ["members.codet5=false", "ensemble.weights=[1, 3]"],
            {"unixcoder.phase2.best": 1, "unixcoder.phase3.latest": 3},
        ),
    ],
)
def test_a_removed_member_or_phase_takes_its_votes_with_it(settings, votes):
    ensemble = aicd.check("malto_subtask_b", settings=settings).ensemble
    assert dict(zip(ensemble.voters, ensemble.weights, strict=True)) == votes


@pytest.mark.parametrize("setting", ["members.codet5.phases.phase2=false", "ensemble.voters=['a.b.best', 'b', 'c']"])
def test_no_member_loses_its_last_vote_in_silence_and_no_misspelt_voter_is_dropped(setting):
    with pytest.raises(aicd.InputError, match="unknown checkpoint"):
        aicd.check("malto_subtask_c", settings=[setting])
