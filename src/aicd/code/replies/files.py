"""The source files that a student would take from a model's reply."""

import re
from pathlib import PurePosixPath

from aicd.code.languages import EXTENSIONS, guess_language
from aicd.code.replies.blocks import Block, blocks_of

_CODE_LINE = re.compile(
    r"[;{}\])]$|\w ?[-+*<]?= ?\S|<-|^\s*(?:#|//|\"\"\"|/?\*)"
    r"|^\s*(?:def|class|import|from|return|if|elif|else|for|while|try|except|end|puts|package)\b"
)
_DEFINITION = re.compile(
    r"^(?:[a-z]+ ){0,3}(?:def|class|function|fn|func|fun|interface|struct|enum|module) (\w+)"
    r"|^(?:export )?const (\w+) = (?:async )?(?:\(|function)"
    r"|^(?:[\w:<>]++[ *&]++){1,4}([\w:]++) ?\([^;\n]*\) ?\{?$",
    re.M,
)
_PUBLIC_CLASS = re.compile(r"^public (?:\w+ )*?(?:class|interface|enum|record) (\w{1,60})\b", re.M | re.ASCII)
_ASIDE = re.compile(
    r"\b(?:usage|examples?|outputs?|prints|tests?|testing|alternative(?:ly)?|if you prefer|to use"
    r"|(?:option|approach|method|version) [2-9B]|(?:use|call|run|try) (?:it|this|them))\b",
    re.IGNORECASE,
)
_SHELL_SESSION = re.compile(r">>>|(?:\$|python3?|pip3?|node|npm|javac?|gcc|g\+\+|ruby|Rscript|go run) [\w./-]")
_MAX_USAGE_LINES = 3
MAX_BLOCKS = 200


def source_files(reply: str, language: str | None = None) -> dict[str, str]:
    """Return the code by file name, without reasoning, prose, drafts, usage examples or sample output.

    `language` is the default for blocks that name none.
    """
    blocks = [
        it
        for it in blocks_of(reply)[:MAX_BLOCKS]
        if (it.language in EXTENSIONS or (not it.language and _is_code(it.code))) and not _SHELL_SESSION.match(it.code)
    ]
    if not blocks:
        return {}
    program = max(blocks, key=lambda it: (bool(_defined(it)), not _is_called_an_aside(it), len(it.code)))
    usual = program.language or language or next(filter(None, (it.language for it in blocks)), "")
    usual = usual or guess_language(program.code)
    parts = [it._replace(language=it.language or usual) for it in blocks if _is_part_of_solution(it, program, blocks)]
    files: dict[str, str] = {}
    for block in _final_versions(_with_short_paths(parts)):
        name = block.path or f"main{EXTENSIONS[block.language][0]}"
        files[name] = f"{files[name]}\n{block.code}" if name in files else block.code
    return files


def _is_code(text: str) -> bool:
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    count = sum(bool(_CODE_LINE.search(line)) for line in lines)
    return (2 + bool(_DEFINITION.search(text))) * count > len(lines)


def _defined(block: Block) -> set[str]:
    return {"".join(names) for names in _DEFINITION.findall(block.code)}


def _lines(block: Block) -> set[str]:
    return {line.strip() for line in block.code.splitlines() if any(map(str.isalnum, line))}


def _is_called_an_aside(block: Block) -> bool:
    return bool(_ASIDE.search("\n".join(block.caption.splitlines()[-2:])))


def _is_part_of_solution(block: Block, program: Block, blocks: list[Block]) -> bool:
    """Return whether a block is part of the solution, rather than an example, an alternative or sample output."""
    earlier = blocks[: blocks.index(block)]
    if block is program or (block.path and all(block.path != it.path for it in earlier)):
        return True
    if _is_called_an_aside(block) and earlier:
        return False
    is_a_call = program in earlier and _defined(program) and len(_lines(block)) <= _MAX_USAGE_LINES
    return bool(_defined(block) or (block.language and not is_a_call))


def _with_short_paths(blocks: list[Block]) -> list[Block]:
    """Return the blocks with their paths cut to file names, unless another folder has a file of the same name."""
    named = [
        it._replace(path=f"{found[1]}.java")
        if it.language == "java" and not it.path and (found := _PUBLIC_CLASS.search(it.code))
        else it
        for it in blocks
    ]
    in_folders = {it.path.lower() for it in named if it.path and "/" in it.path}
    spellings: dict[str, str] = {}

    def short(path: str) -> str:
        name = PurePosixPath(path).name
        has_namesake = sum(it.endswith(f"/{name.lower()}") for it in in_folders) > 1
        chosen = path if has_namesake else name
        return spellings.setdefault(chosen.lower(), chosen)

    return [it._replace(path=it.path and short(it.path)) for it in named]


def _final_versions(blocks: list[Block]) -> list[Block]:
    """Return the final version of each block, since a reply often explains its program in pieces or corrects it."""
    lines, defined = {it: _lines(it) for it in blocks}, {it: _defined(it) for it in blocks}

    def are_versions(old: Block, new: Block) -> bool:
        if old.language != new.language or (old.path and new.path and old.path != new.path):
            return False
        shared = len(lines[old] & lines[new])
        return bool(defined[old] & defined[new]) or 2 * shared > min(len(lines[old]), len(lines[new]))

    def replaces(new: Block, old: Block) -> bool:
        is_complete = defined[new] >= defined[old] and 2 * len(new.code) > len(old.code)
        return not lines[new] <= lines[old] and (is_complete or len(new.code) > len(old.code))

    kept: list[Block] = []
    for block in blocks:
        versions = [it for it in kept if are_versions(it, block)]
        if all(replaces(block, it) for it in versions):
            path = block.path or next((it.path for it in versions), None)
            kept = [*(it for it in kept if it not in versions), final := block._replace(path=path)]
            lines[final], defined[final] = lines[block], defined[block]
    return kept
