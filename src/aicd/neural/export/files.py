"""An exported member's tokenizer and model card."""

from pathlib import Path
from typing import Any

import jinja2
import tomli_w
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing

from aicd.core import registry
from aicd.core.errors import InputError
from aicd.detector.saved_members import SavedMember
from aicd.neural.pretrained import PretrainedEncoder
from aicd.output.files import read_json
from aicd.recipe.convert import unstructure


def render(template: str, **values: Any) -> str:
    text = (Path(__file__).parent / "templates" / template).read_text(encoding="utf-8")
    return str(jinja2.Template(text, undefined=jinja2.StrictUndefined, keep_trailing_newline=True).render(values))


def padding_id(encoder: PretrainedEncoder) -> int:
    """Return a special token that never ends a row, since a decoder's classifier finds the end by skipping padding."""
    tokenizer, (_, after) = encoder.framed_tokenizer()
    special = [number for number, token in tokenizer.get_added_tokens_decoder().items() if token.special]
    for number in (getattr(encoder.model_config(), "pad_token_id", None), *sorted(special)):
        if number in special and number not in after:
            return int(number)
    raise InputError("This member can't be exported: its tokenizer has no special token to pad with.")


def write_tokenizer(encoder: PretrainedEncoder, folder: Path) -> None:
    """Write a tokenizer that gives the member's own ids, including the special tokens around the code."""
    from transformers import PreTrainedTokenizerFast

    original, (before, after) = encoder.framed_tokenizer()
    tokenizer = Tokenizer.from_str(original.to_str())
    names = {number: f"frame{number}" for number in before + after}
    tokenizer.post_processor = TemplateProcessing(
        single=[*map(names.get, before), "$A", *map(names.get, after)],
        special_tokens=[{"id": it, "ids": [at], "tokens": [tokenizer.id_to_token(at)]} for at, it in names.items()],
    )
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        pad_token=tokenizer.id_to_token(padding_id(encoder)),
        model_max_length=encoder.max_length,
        model_input_names=["input_ids", "attention_mask"],
        split_special_tokens=True,
    ).save_pretrained(folder)


def write_card(
    member: SavedMember, encoder: PretrainedEncoder, differences: list[str], folder: Path, *, custom: bool
) -> None:
    checkpoint, classes = member.checkpoint, member.checkpoint.classes
    runs = [it for it in checkpoint.folder.resolve().parents[1:3] if (it / "metrics.json").is_file()]
    metrics = read_json(runs[0] / "metrics.json") if runs else {}
    card = render(
        "card.md.jinja",
        member=checkpoint.folder.name.partition(".")[0],
        labels=[f"`{name}`" for name in classes.names],
        human=classes.human,
        base=encoder.model,
        version=registry.versions([])[registry.DISTRIBUTION],
        notice=member.detector.settings.notice,
        custom=custom,
        scores=metrics.get("voters", {}).get(checkpoint.folder.name),
        rows=metrics.get("rows"),
        tuned=bool(checkpoint.settings.postprocessors),
        max_length=encoder.max_length,
        differences=differences,
        epoch=checkpoint.settings.epoch,
        priors=[f"{name} {share:.0%}" for name, share in zip(classes.names, checkpoint.priors, strict=True)],
        settings=tomli_w.dumps(unstructure(checkpoint.settings.parts, saved=True)),
    )
    (folder / "README.md").write_text(card, encoding="utf-8")
