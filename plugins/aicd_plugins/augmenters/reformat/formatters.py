"""Each language's real formatter: where it is, and how to run it with no configuration."""

import os
import re
import shutil
import sys
from pathlib import Path

import attrs

# An empty file in the scratch folder. Its name also ends clang-format's search of the folders above.
EMPTY_FILE = ".clang-format-ignore"


@attrs.frozen
class Formatter:
    program: str
    suffix: str
    arguments: tuple[str, ...]
    # A package that must be installed beside prettier.
    plugin: str | None = None
    # Matching code could make the program open other files, so it is sent on standard input, which prevents that.
    needs_stdin: re.Pattern[str] | None = None
    # A first line that the program requires, and the text that shows that the code already has one.
    opening: tuple[str, str] = ("", "")

    @property
    def name(self) -> str:
        return self.plugin or self.program

    def command(self) -> list[str] | None:
        """Return the command line without the file names, or None if the formatter isn't installed."""
        folders = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])
        if not (program := shutil.which(self.program, path=folders)):
            return None
        command = [str(Path(program).absolute()), *self.arguments]
        if not self.plugin:
            return command
        entries = (folder / self.plugin / "src/index.mjs" for folder in Path(program).resolve().parents)
        return next(([*command, f"--plugin={entry}"] for entry in entries if entry.exists()), None)


def _clang_format(suffix: str, style: str) -> Formatter:
    return Formatter("clang-format", suffix, ("-i", f"--style={style}"))


def _prettier(parser: str) -> Formatter:
    # With a neutral suffix, the TypeScript parser tries both with and without JSX.
    isolation = ("--no-config", "--no-editorconfig", f"--ignore-path={EMPTY_FILE}")
    return Formatter("prettier", ".txt", ("--write", "--log-level=error", f"--parser={parser}", *isolation))


FORMATTERS = {
    "python": Formatter("ruff", ".py", ("format", "--isolated", "--no-cache")),
    "c": _clang_format(".c", "LLVM"),
    "cpp": _clang_format(".cpp", "LLVM"),
    "java": _clang_format(".java", "Google"),
    "csharp": _clang_format(".cs", "Microsoft"),
    "go": Formatter("gofmt", ".go", ("-w",), opening=("package snippet", "package ")),
    "javascript": _prettier("babel"),
    "typescript": _prettier("typescript"),
    "php": attrs.evolve(_prettier("php"), plugin="@prettier/plugin-php", opening=("<?php", "<?")),
    "rust": Formatter(
        "rustfmt",
        ".rs",
        ("--edition=2021", f"--config-path={EMPTY_FILE}"),
        needs_stdin=re.compile(r"\bmod\b"),
    ),
}
