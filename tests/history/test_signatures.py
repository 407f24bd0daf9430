import pytest

from aicd.code.signatures import hints_at_model, is_agents_alone, signatures, signing_agent

PERSON = "Developer <developer@example.org>"
CLAUDE = "Co-authored-by: Claude <noreply@anthropic.com>"


@pytest.mark.parametrize(
    ("author", "message", "agent"),
    [
        ("google-labs-jules[bot] <1+google-labs-jules[bot]@example.org>", "Add", "jules"),
        ("copilot-swe-agent[bot] <198982749+Copilot@example.org>", "Add", "copilot"),
        ("Developer (aider) <developer@example.org>", "Add", "aider"),
        ("amazon-q-developer[bot] <1+amazon-q-developer[bot]@example.org>", "Add", "amazon q"),
        ("cline-cloud[bot] <1+cline-cloud[bot]@example.org>", "Add", "cline"),
        ("Codex <codex@example.com>", "Add", "codex"),
        ("@Copilot", "Add", "copilot"),
        (PERSON, "Add\n\nCo-authored-by: Augment AI <ai@augmentcode.com>", "augment"),
        (PERSON, f"Add\n\n```\nnever closed\n\n{CLAUDE}", "claude"),
        ("cursor[bot] <1+cursor[bot]@example.org>", "Add", "cursor"),
        (PERSON, "Add\n\nCo-authored-by: Cline (DeepSeek) <noreply@cline.bot>", "cline"),
        (PERSON, "Add\n\nCo-authored-by: chatgpt-codex-connector[bot] <bot@example.org>", "codex"),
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
        ("Developer <developer@aider.chat>", "Add"),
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


@pytest.mark.parametrize(
    ("line", "agent"),
    [
        ("Assisted-by: Claude:claude-3-opus coccinelle sparse", "claude"),
        ("Assisted-by: GPT 5.6", "gpt"),
        ("assisted-by: GitHub Copilot", "copilot"),
        ("Assisted-by: Newtool:model-2", "newtool"),
        ("Assisted-by: Claude Code <tool@example.org>", "claude"),
        ("Generated-by: OpenAI Codex", "codex"),
        ("Generated-by: an LLM", "unnamed"),
        ("Made-with: Cursor", "cursor"),
        ("AI-assisted: yes", "unnamed"),
        ("Co-authored-by: Copilot <copilot@github.com>", "copilot"),
        ("Generated with GitHub Copilot", "copilot"),
        ("Assisted-by: Augment Code", "augment"),
        ("Assisted-by: Claude Opus (the tests, not the code)", "claude"),
        ("Assisted-by: Devin AI", "devin"),
        ("Assisted-by: Cursor (GPT-5, Claude)", "cursor"),
        ("AI-assisted: Newtool", "unnamed"),
        ("Codex fixed these errors.", "codex"),
        ("Most of this was written by ChatGPT.", "chatgpt"),
        ("The tests were generated with Claude Code, and then checked.", "claude"),
        ("I used GitHub Copilot to write the parser.", "copilot"),
        ("Update the manual (used ChatGPT)", "chatgpt"),
        ("This PR was built by me with the assistance of Gemini.", "gemini"),
        ("This change is AI-assisted.", "unnamed"),
        ("Claude-Session: 1234", "claude"),
        ("Codex fixed the remaining type errors.", "codex"),
        ("Cline wrote the parser.", "cline"),
        ("I wrote this with Claude.", "claude"),
        ("This PR was prepared with LLM assistance.", "unnamed"),
        ("**AI-assisted:** yes", "unnamed"),
        ("- Assisted-by: Claude", "claude"),
        ("`AI-assisted: ChatGPT`", "chatgpt"),
        ("AI disclosure: Claude Code", "claude"),
        ("Co-authored-by: Cursor", "cursor"),
        ("Pull Request opened by [Augment Code] with guidance from the PR author", "augment"),
        ("    Author: Claude <noreply@anthropic.com>", "claude"),
    ],
)
def test_a_disclosure_is_declared_but_labels_no_training_row(line, agent):
    message = f"Add\r\n\r\n{line}\r\n"
    assert [(it.agent, it.quote) for it in signatures(PERSON, message)] == [(agent, line.strip())]
    assert signing_agent(PERSON, message) is None


@pytest.mark.parametrize(
    "line",
    [
        "Assisted-by: Claude Example <claude@example.org>",
        "Assisted-by: Another Developer",
        "Assisted-by: @developer",
        "Assisted-by: none",
        "AI-assisted: no",
        "AI-assisted: not used",
        "AI-assisted: I didn't use any",
        "AI-assisted: -",
        "AI-assisted: unused",
        "AI-assisted: written by hand",
        "**AI-assisted:** no",
        "AI usage: ChatGPT, only to understand the error",
        "AI disclosure: see the policy",
        "Assisted-by: Devin McExample",
        "Assisted-by: Devin Example (code review)",
        "Assisted-by: Coverity:CID1234",
        "Assisted-by: clang-tidy:v18",
        f"Reject this:\n```\n{CLAUDE}\n```",
        f"<blockquote>\n{CLAUDE}\n</blockquote>",
        "> Generated with Claude Code",
        "Gemini generated the wrong reply.",
        "AI-assisted: <name of the tool>",
        "Assisted-by: Devin Example",
        "Assisted-by: Claude Example (review)",
        "Assisted-by: @devin",
        "Assisted-by: Coverity",
        "Assisted-by: Coverity:2024.6, clang-tidy",
        "Generated by Claude Example",
        "No code was written with AI. I used Claude to find the bug.",
        "None of this was written by ChatGPT.",
        "Parse the JSON that is generated by ChatGPT.",
        "Fix the crash when Gemini generated this kind of reply.",
        "Detect AI-generated images.",
        "Devin fixed these errors.",
        "Claude Example wrote the tests.",
        "Made the AI faster.",
        'Reject headers such as "Generated by ChatGPT".',
        "Generated-by: protoc 3.21",
        "Co-authored-by: Devin Example <devin@example.org>",
        "Generated by Bazel from MODULE.bazel",
        "Drop the events that are\ngenerated by cursor movement.",
        "Document the `Assisted-by: Claude` trailer",
    ],
)
def test_people_ordinary_tools_and_prose_declare_nothing(line):
    assert signatures(PERSON, f"Add\n\n{line}") == []


def test_any_item_of_a_squash_declares():
    assert [it.agent for it in signatures(PERSON, f"Feature\n\n* Add\n\n* Fix\n\n{CLAUDE}\n\n{CLAUDE}")] == ["claude"]


def test_a_commit_with_any_person_on_it_is_shared():
    agent = "Claude <noreply@anthropic.com>"
    assert is_agents_alone(agent, f"Add\n\n{CLAUDE}")
    assert not is_agents_alone(agent, f"Add\n\nCo-authored-by: {PERSON}")
    assert not is_agents_alone(PERSON, f"Add\n\n{CLAUDE}")


def test_one_trailer_may_name_several_agents():
    assert [it.agent for it in signatures(PERSON, "Assisted-by: Claude Code, Codex and sparse")] == ["claude", "codex"]


@pytest.mark.parametrize(
    "line", [f"{CLAUDE}, Cursor <cursoragent@cursor.com>", "I used Claude and Cursor to write this."]
)
def test_a_second_agent_on_one_line_counts(line):
    assert [it.agent for it in signatures(PERSON, line)] == ["claude", "cursor"]


def test_a_project_adds_its_own_agents():
    assert [it.agent for it in signatures(PERSON, "Assisted-by: Newtool", ["Newtool"])] == ["newtool"]
    assert signatures("Helper <bot@example.org>", "Add", ["bot@example.org"])[0].kind == "author"
    assert signatures("Aa Bb <abbot@example.org>", "Support Newtool", ["bot@example.org", "Newtool"]) == []


@pytest.mark.parametrize(
    ("description", "discloses"),
    [
        ("- [ ] No AI was used\n- [x] This contribution was assisted by generative AI tools.", True),
        ("- [x] No AI was used\n- [ ] This contribution was assisted by generative AI tools.", False),
        ("- [X] I **did** use AI tools to *help* create this pull request.", True),
        ("- [x] I did **not** use any AI tools to help create this pull request.", False),
        ("- [x] AI generated some code (please specify below)", True),
        ("- [x] AI was used for research only", False),
        ("- [x] I have read the AI policy\n- [x] I have reviewed all AI-generated code", False),
        ("- [x] If I used AI, I have said so", False),
        ("Tools:\n- [ ] Copilot\n- [x] ChatGPT", True),
        ("### Was this patch authored using generative AI tooling?\r\n\r\nYes", True),
        ("### Was this patch authored using generative AI tooling?\nNo\n\n### Is it tested?\nYes", False),
        ("Did you use an AI tool?\n- [ ] No\n- [x] Yes", True),
        ("Did you use an AI tool?\n- [ ] Yes\n- [x] No", False),
        ("Did you use an AI tool? Yes / No", False),
        ("Generated with AI: no", False),
        ("Was this written without AI?\n\nYes", False),
        ("Have you read the policy on using AI?\n\nYes", False),
        ("### AI usage\n\nYes, for the tests.", True),
        ("### AI usage\n\nNone\n\n### Tested\n\nYes", False),
        ("- [x] I used generative AI tools when creating this PR", True),
        ("<!-- For example: I used ChatGPT to write the tests. -->\n> Codex fixed these errors.", False),
        ("The first draft of\nthis is old. Most of the code was\nwritten with Claude.", True),
    ],
)
def test_a_form_discloses_only_what_its_author_affirms(description, discloses):
    assert bool(signatures(PERSON, description)) == discloses
