import random
import subprocess
from datetime import datetime

import numpy as np
import pytest

import aicd


@pytest.fixture
def project(git, history, detector):
    """Makes a history from (year, count, the detector's score, a habit of style, whether it is signed)."""

    def decide(rows):
        scores = np.array([float(code.partition("score=")[2].partition("\n")[0] or 0.5) for code in rows.code])
        verdicts = np.select([scores >= 0.99, scores < 0.5], ["likely-machine", "likely-human"], "uncertain")
        probabilities = np.column_stack([1 - scores, scores])
        return aicd.Decisions(aicd.Classes(), probabilities, scores > 0.5, np.array([0.5, 0.5]), verdicts, 1 - scores)

    def make(*periods):
        rng, stream, periods_of_commits = random.Random(0), [], []
        for number, (year, count, (low, high), habit, is_signed) in enumerate(periods):
            for _ in range(count):
                lines = "".join(f"v{rng.getrandbits(30)} = {habit}\n" for _ in range(10))
                code = f"# score={rng.uniform(low, high):.4f}\n{lines}"
                message = "Change" + "\n\nAssisted-by: Claude" * is_signed
                seconds = int(datetime(year, rng.randint(3, 11), rng.randint(1, 28)).timestamp())
                stream.append(
                    f"commit refs/heads/main\ncommitter Developer <developer@example.org> {seconds} +0000\n"
                    f"data {len(message)}\n{message}\nM 100644 inline f{len(stream)}.py\ndata {len(code)}\n{code}\n"
                )
                periods_of_commits.append(number)
        subprocess.run(["git", "fast-import", "--quiet"], input="".join(stream).encode(), check=True)
        found = history(lines=False)
        flags = np.array([it.verdict == "likely-machine" for it in reversed(found.commits)])
        return found, [flags[np.equal(periods_of_commits, number)].mean() for number in range(len(periods))]

    detector.decide = decide
    return make


LOW, RAISED, ANY = (0.01, 0.45), (0.91, 0.98), (0.01, 0.985)
TERSE, MODERN, WORDY = "f(x)", "[it async for it in x]", "validated_result if is_ready else None"


def test_a_commit_far_above_the_projects_own_is_flagged(project, history):
    found, flagged = project((2020, 170, LOW, TERSE, False), (2023, 40, LOW, TERSE, False), (2025, 5, RAISED, TERSE, 0))
    assert flagged == [0, 0, 1]
    assert "169 of this project's old commits and 40 recent ones" in found.method
    assert history(revisions="main~1..main", lines=False).commits == found.commits[:1]


def test_old_commits_alone_flag_nothing(project):
    assert project((2020, 220, LOW, TERSE, False), (2025, 5, RAISED, TERSE, False))[1] == [0, 0]


def test_a_project_whose_old_commits_score_high_is_not_flagged_for_its_style(project):
    found, flagged = project((2020, 120, (0.9, 1), TERSE, False), (2025, 5, (0.99, 0.995), TERSE, False))
    assert flagged == [0, 0]
    assert "of this project's old commits score as high" in found.commits[0].reason


@pytest.mark.parametrize(("agents_habit", "is_caught"), [(WORDY, True), (MODERN, False)])
def test_a_fit_must_tell_declared_commits_from_their_contemporaries(agents_habit, is_caught, project):
    found, flagged = project(
        (2020, 170, ANY, TERSE, False),
        (2023, 40, ANY, TERSE, False),
        (2025, 40, LOW, MODERN, False),
        (2025, 25, ANY, agents_habit, True),
        (2025, 10, (0.91, 0.95), MODERN, False),
        (2025, 10, (0.91, 0.95), agents_habit, False),
    )
    assert flagged[-2:] == [0, is_caught]
    assert ("was fitted to 25 declared commits" in found.method) == is_caught
