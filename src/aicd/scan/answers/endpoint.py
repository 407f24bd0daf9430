"""The one server that the user chose, and what may be sent to it."""

import os
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai

from aicd.core.errors import InputError

_OPENAI = "https://api.openai.com/v1"
_URL_VARIABLE, _KEY_VARIABLE = "OPENAI_BASE_URL", "OPENAI_API_KEY"
_NO_KEY = "none"
_LONGEST_DETAIL = 300


class Reply(NamedTuple):
    text: str
    is_cut_off: bool


class CallError(Exception):
    """A call brought no reply. If it `is_lasting`, further calls to that model would fail too."""

    def __init__(self, message: str, *, is_lasting: bool = False) -> None:
        super().__init__(message)
        self.is_lasting = is_lasting


class Endpoint:
    def __init__(self, base_url: str | None, key_variable: str | None, timeout: float) -> None:
        url = os.environ.get(_URL_VARIABLE, "") if base_url is None else base_url
        self.origin = _origin(url)
        host = urlsplit(url).hostname or ""
        # The key and the account in the environment were put there for one service, and no other may see them.
        is_own = self.origin == _origin(os.environ.get(_URL_VARIABLE) or _OPENAI) or _is_this_machine(host)
        self._key = os.environ.get(key_variable or _KEY_VARIABLE, "").strip() if key_variable or is_own else ""
        if key_variable and not self._key:
            raise InputError("--api-key-env takes the name of an environment variable, and the one named is not set.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"The key in {key_variable or _KEY_VARIABLE} has a character that no key has.")
        self._omitted = {} if is_own else dict.fromkeys(_account_headers(), openai.omit)
        self._client = openai.AsyncOpenAI(
            base_url=url.rstrip("/").removesuffix("/chat/completions"),
            api_key=self._key or _NO_KEY,
            timeout=timeout,
            # A redirect, or a proxy on the way to this machine, would take the task somewhere else.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not _is_this_machine(host)),
        )

    async def ask(self, model: str, prompt: str, max_tokens: int | None, temperature: float | None) -> Reply:
        # OpenAI's newer models refuse the older name, which is the only one that many other servers know.
        limit = "max_completion_tokens" if _OPENAI.startswith(f"{self.origin}/") else "max_tokens"
        given = {limit: max_tokens, "temperature": temperature}
        settings: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        headers = self._omitted | {"Authorization": f"Bearer {self._key or _NO_KEY}"}
        try:
            completion = await self._client.chat.completions.create(
                model=model, messages=[{"role": "user", "content": prompt}], extra_headers=headers, **settings
            )
            choice = completion.choices[0]
            return Reply("".join(choice.message.content or ""), choice.finish_reason == "length")
        except openai.APITimeoutError as error:
            raise CallError(f"{self.origin} didn't answer in time. See --timeout.", is_lasting=True) from error
        except openai.APIConnectionError as error:
            raise CallError(
                f"{self.origin} can't be reached: {self._safe(error.__cause__)}", is_lasting=True
            ) from error
        except openai.APIStatusError as error:
            raise self._refusal(error) from error
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise CallError(f"{self.origin} sent no chat completion. Most base URLs end in /v1.") from error

    async def close(self) -> None:
        await self._client.close()

    def _refusal(self, error: openai.APIStatusError) -> CallError:
        status, advice = error.status_code, ""
        if error.response.is_redirect:
            advice = "aicd follows no redirect. If you trust the new address, give it as --base-url."
        elif status in (401, 403):
            advice = "Check the key." if self._key else "No key was sent: name its variable with --api-key-env."
        elif status == 404:
            advice = "Check the model's name, and the base URL: most end in /v1."
        detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = self._safe(error.response.headers.get("location") or detail or "").rstrip(".")
        return CallError(f"{self.origin} answered {status} ({said}). {advice}".strip(), is_lasting=bool(advice))

    def _safe(self, detail: object) -> str:
        """A server may repeat the key in its complaint."""
        text = " ".join(str(detail).split())
        return (text.replace(self._key, "…") if self._key else text)[:_LONGEST_DETAIL]


def _origin(url: str) -> str:
    """The scheme, host and port, which are safe to show."""
    if not url:
        raise InputError(
            "Say where to send the task, with --base-url: for example http://localhost:11434/v1 for Ollama, "
            f"or {_OPENAI}. aicd never chooses for you."
        )
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError("The base URL must look like http://localhost:8000/v1 or https://example.org/v1.")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _account_headers() -> list[str]:
    """The headers that the SDK fills from the environment."""
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    return ["OpenAI-Organization", "OpenAI-Project", *filter(None, custom)]
