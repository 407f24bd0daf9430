import pytest

from aicd_plugins.sources.git.signatures import hints_at_model, signing_agent

PERSON = "Developer <developer@example.org>"
CLAUDE = "Co-authored-by: Claude <noreply@anthropic.com>"


@pytest.mark.parametrize(
    ("author", "message", "agent"),
    [
        ("google-labs-jules[bot] <1+google-labs-jules[bot]@example.org>", "Add", "jules"),
        ("copilot-swe-agent[bot] <198982749+Copilot@example.org>", "Add", "copilot"),
        ("Developer (aider) <developer@example.org>", "Add", "aider"),
        (PERSON, f"Add\r\n\r\n{CLAUDE}\r\n", "claude"),
        (PERSON, "Add\n\nCo-authored-by: Cursor <cursoragent@cursor.com>", "cursor"),
        (PERSON, "Add\n\n🤖 Generated with [Claude Code]", "claude"),
        (PERSON, f"Feature\n\n* Add\n\n{CLAUDE}\n\n* Fix\n\n---------\n\n{CLAUDE}", "claude"),
        (PERSON, f"Add\n\n* one list\n* of changes\n\n{CLAUDE}", "claude"),
    ],
)
def test_agents_sign_as_author_co_author_or_in_a_footer(author, message, agent):
    assert signing_agent(author, message) == agent


@pytest.mark.parametrize(
    ("author", "message"),
    [
        ("Claude <claude@example.org>", "Add"),
        (PERSON, "Add a client for Claude"),
        (PERSON, "Add\n\nCo-authored-by: Copilot <175728472+Copilot@example.org>"),
        (PERSON, "Add\n\nCo-authored-by: gemini-code-assist[bot] <bot@example.org>"),
        (PERSON, "Add\n\nCo-authored-by: coderabbitai[bot] <bot@example.org>"),
        (PERSON, f"Feature\n\n* Add\n\n* Fix\n\n{CLAUDE}\n\n---------\n\n{CLAUDE}"),
    ],
)
def test_namesakes_review_bots_and_later_squashed_items_are_no_signature(author, message):
    assert signing_agent(author, message) is None


def test_doubt_needs_less_than_a_signature():
    assert hints_at_model(PERSON, "Add a parser, drafted with ChatGPT")
    assert hints_at_model(PERSON, f"Feature\n\n* Add\n\n* Fix\n\n{CLAUDE}")
    assert not hints_at_model(PERSON, "Add a parser")
