"""Decide whether a scan fails the `--fail-on` check, and say what can be done about it."""

from collections.abc import Iterator

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.core.errors import InputError
from aicd.output.text import printable
from aicd.scan.decide.results import Rollup
from aicd.scan.decide.rollup import roll_up
from aicd.scan.policy.contributions import Contribution, Outcome, Problem
from aicd.scan.policy.rules import ANYTHING, DISCLOSED, POLICY_FILE
from aicd.scan.results import Scan

ANY_FILE, UNDISCLOSED, DECLARED, POLICY = "any-file", "undisclosed", "declared", "policy"
NEEDS_COMMITS = (
    "--fail-on {} reads commit messages, so it needs --diff with a branch, a range or a patch file. "
    "As a hook, it needs `stages: [commit-msg]`."
)

_BAN = "ban"
_NOTICE = "notice"
_MAX_NAMED = 10
_NO_POLICY = f"the base has no {POLICY_FILE} to check it against"
_DISCLOSE = "If AI helped, say so: add a line such as `AI-assisted: ChatGPT` to a commit message."
_REWRITE = "This project accepts no AI-written code, so replace any such code with your own."


def gate(scan: Scan, fail_on: str) -> Outcome:
    """Return the outcome of a `--fail-on` check.

    Only `likely-machine` keeps its false-positive rate within the limit however many files there are.
    """
    contribution, rule = scan.contribution or Contribution(), fail_on
    if fail_on in (UNDISCLOSED, DECLARED, POLICY) and scan.declared is None:
        raise InputError(NEEDS_COMMITS.format(fail_on))
    if fail_on == POLICY:
        if contribution.is_patch and not contribution.policy:
            raise InputError("A patch has no base to read the policy from, so name its file with --policy.")
        if not contribution.policy:
            return Outcome(fail_on, remark=_NO_POLICY)
        if contribution.policy.allow == ANYTHING:
            return Outcome(fail_on, remark="the policy allows any use of AI")
        rule = UNDISCLOSED if contribution.policy.allow == DISCLOSED else _BAN
    if rule == UNDISCLOSED and scan.declared:
        return Outcome(fail_on, remark="the change discloses its use of AI")
    # Files that are merely too short can make a report's verdict uncertain, but they fail no gate.
    scored = [file for file in scan.files if file.human_tail is not None and not file.unjudged]
    whole = roll_up(scan.subject, scored or scan.files, scan.false_positive_limit)
    if scan.submissions and scan.submissions[0].verdict == LIKELY_MACHINE:
        whole = scan.submissions[0]  # Its files may each be too short for a verdict of their own.
    leads, others = list(_leads(scan, whole, rule, contribution)), list(_other_problems(scan, rule))
    if not (leads or others):
        nothing = "nothing in the change names a coding agent"
        return Outcome(fail_on, remark=nothing if rule == DECLARED else _verdict_text(whole))
    if contribution.is_trusted:
        return Outcome(fail_on, remark="the policy trusts its author")
    if contribution.has_label:
        return Outcome(fail_on, remark="a maintainer's label approves it")
    if contribution.has_trailer and not others:
        return Outcome(fail_on, remark="a commit's trailer says that the code is its author's own")
    problems = others if contribution.has_trailer else others + leads
    if contribution.pull_request:
        return Outcome(fail_on, problems, f"A maintainer can accept it with the label `{contribution.terms.label}`.")
    return Outcome(fail_on, problems)


def is_clean(scan: Scan) -> bool:
    """Return whether the scan is of a change and has nothing to report."""
    is_plain = all(it.verdict in (LIKELY_HUMAN, SKIPPED) and not (it.findings or it.unjudged) for it in scan.files)
    return scan.is_change and is_plain and not (scan.declared or (scan.outcome and scan.outcome.fails))


def clean_line(scan: Scan) -> str:
    lines = sum(file.lines for file in scan.files)
    code = f"The change's {lines:,} lines of new code are likely-human" if lines else "The change has nothing to score"
    is_unchecked = scan.outcome and scan.outcome.remark == _NO_POLICY
    return f"aicd: nothing to report. {code}{f', and {_NO_POLICY}' if is_unchecked else ''}."


def outcome_text(outcome: Outcome) -> str:
    if not outcome.fails:
        return f"--fail-on {outcome.gate} passes: {outcome.remark}."
    lines = []
    for problem in outcome.problems:
        lines += [f"--fail-on {outcome.gate} fails. {problem.summary}", *(f"  {it}" for it in problem.evidence)]
        lines.append(problem.advice)
    return "\n".join(filter(None, [*lines, outcome.remark]))


def _leads(scan: Scan, whole: Rollup, rule: str, contribution: Contribution) -> Iterator[Problem]:
    """Yield the problems that may be false positives, which the policy's trailer can therefore override."""
    if contribution.terms.trailer:
        own = f"If you wrote it yourself, add the line `{contribution.terms.trailer}: yes` to a commit message."
    else:
        own = "If you wrote it yourself, tell the maintainers: aicd is sometimes wrong."
    advice = {UNDISCLOSED: f"{_DISCLOSE} ", DECLARED: f"{_REWRITE} ", _BAN: f"{_REWRITE} "}.get(rule, "") + own
    failing = {UNCERTAIN: (LIKELY_MACHINE, UNCERTAIN), DECLARED: ()}.get(rule, (LIKELY_MACHINE,))
    if whole.verdict in failing or (rule == ANY_FILE and whole.flagged_files):
        files = [f"{it.path}: {it.verdict}" for it in whole.members if it.verdict in failing]
        summary = f"The code is {whole.verdict}: {whole.reason}. That is a lead, not proof."
        yield Problem(summary, _some(files), advice if scan.is_change else "Read those files before you act on this.")
    if scan.is_change and rule not in (LIKELY_MACHINE, ANY_FILE):
        # Under a ban, a notice is reported separately, by `_other_problems`.
        found = _quoted(scan, notices=False) + ([] if rule in (DECLARED, _BAN) else _quoted(scan, notices=True))
        if found:
            yield Problem("The change holds text that seems to come from an AI assistant.", _some(found), advice)


def _other_problems(scan: Scan, rule: str) -> Iterator[Problem]:
    if rule in (DECLARED, _BAN):
        if lines := [f"{it.source}: {line}" for it in scan.declared or () for line in it.evidence]:
            unasked = "If an editor added that line unasked, or it is mistaken, delete it and try again."
            yield Problem("The change names a coding agent.", _some(lines), f"{_REWRITE} {unasked}")
        if notices := _quoted(scan, notices=True):
            advice = f"{_REWRITE} If the notice is wrong, delete it."
            yield Problem("A file says that AI wrote it.", _some(notices), advice)
    if rule != DECLARED and (files := [f"{file.path}: {file.reason}" for file in scan.files if file.unjudged]):
        summary = "Some source could not be judged, which says nothing of who wrote it."
        yield Problem(summary, _some(files), "Fix those files, or leave them out with `--exclude` or the policy.")


def _verdict_text(whole: Rollup) -> str:
    return "there is nothing to score" if whole.verdict == SKIPPED else f"the code is {whole.verdict}"


def _quoted(scan: Scan, *, notices: bool) -> list[str]:
    findings = (it for file in scan.files for it in file.findings if it.points_to_a_model)
    return [
        f"{it.place.document.path}, {it.place.where}: {it.quote}" for it in findings if (it.kind == _NOTICE) == notices
    ]


def _some(items: list[str]) -> list[str]:
    return list(map(printable, items[:_MAX_NAMED])) + [f"and {len(items) - _MAX_NAMED:,} more"] * (
        len(items) > _MAX_NAMED
    )
