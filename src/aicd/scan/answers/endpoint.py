"""The client for the chat server that the user chose. Nothing is sent anywhere else."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import openai

from aicd.core.errors import InputError

_OPENAI = "https://api.openai.com/v1"
_URL_VARIABLE, _KEY_VARIABLE = "OPENAI_BASE_URL", "OPENAI_API_KEY"
_NO_KEY = "none"
_NEWER_LIMIT = "max_completion_tokens"
_LONGEST_DETAIL = 300
_SHORTEST_KEY = 8


class Reply(NamedTuple):
    text: str
    is_cut_off: bool


class CallError(Exception):
    """A request got no reply. If `is_lasting`, further requests to that model would fail too."""

    def __init__(self, message: str, *, is_lasting: bool = False) -> None:
        super().__init__(message)
        self.is_lasting = is_lasting


class Endpoint:
    def __init__(self, base_url: str | None, key_variable: str | None, timeout: float, key: str = "") -> None:
        """Check the server's address and choose its key. `key` is one that the user typed for this server."""
        url = (os.environ.get(_URL_VARIABLE, "") if base_url is None else base_url).strip()
        self.origin = _origin(url)
        parts = urlsplit(url)
        self._base_url = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/chat/completions')}"
        self._query = dict(parse_qsl(parts.query, keep_blank_values=True))
        self._timeout, self._is_local = timeout, _is_this_machine(parts.hostname or "")
        self._limit_name = "max_tokens"
        # The key and account in the environment belong to one service, and must not be sent to any other.
        is_own = self.origin == _origin(os.environ.get(_URL_VARIABLE) or _OPENAI) or self._is_local
        self._key = os.environ.get(key_variable or _KEY_VARIABLE, "").strip() if key_variable or is_own else ""
        self._key = key.strip() or self._key
        if key_variable and not self._key:
            raise InputError("--api-key-env takes the name of an environment variable, and the one named is not set.")
        if not (self._key.isascii() and self._key.isprintable()):
            source = "That key" if key else f"The key in {key_variable or _KEY_VARIABLE}"
            raise InputError(f"{source} has a character that is not allowed in a key. Copy it again.")
        self._headers: dict[str, Any] = {} if is_own else dict.fromkeys(_account_headers(), openai.omit)
        self._headers["Authorization"] = f"Bearer {self._key or _NO_KEY}"
        # Azure's addresses with an `api-version` take a key in a header of its own.
        if self._key and "api-version" in self._query:
            self._headers["api-key"] = self._key

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        """Open the connection, which `ask` needs."""
        self._client = openai.AsyncOpenAI(
            base_url=self._base_url,
            default_query=self._query,
            api_key=self._key or _NO_KEY,
            timeout=self._timeout,
            # A redirect, or a proxy in front of a local server, would send the task somewhere else.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not self._is_local),
        )
        async with self._client:
            yield

    async def ask(self, model: str, prompt: str, max_tokens: int | None, temperature: float | None) -> Reply:
        given = {self._limit_name: max_tokens, "temperature": temperature}
        settings: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        try:
            response = await self._client.chat.completions.with_raw_response.create(
                model=model, messages=[{"role": "user", "content": prompt}], extra_headers=self._headers, **settings
            )
            return self._reply(response.http_response.json())
        except openai.APITimeoutError as error:
            raise CallError(f"{self.origin} didn't answer in time. See --timeout.", is_lasting=True) from error
        except openai.APIConnectionError as error:
            raise CallError(
                f"{self.origin} can't be reached: {self._redacted(error.__cause__)}", is_lasting=True
            ) from error
        except openai.APIStatusError as error:
            # OpenAI's reasoning models reject `max_tokens`, which is the only name that many other servers know.
            if "max_tokens" in settings and _NEWER_LIMIT in str(error.body):
                self._limit_name = _NEWER_LIMIT
                return await self.ask(model, prompt, max_tokens, temperature)
            raise self._refusal(error) from error
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise CallError(f"{self.origin} sent no chat completion. Most base URLs end in /v1.") from error

    def _reply(self, completion: Any) -> Reply:
        # OpenRouter reports a failure during the reply with the status 200.
        if error := completion.get("error") or completion["choices"][0].get("error"):
            detail = error.get("message", error) if isinstance(error, dict) else error
            raise CallError(f"{self.origin} reported an error: {self._redacted(detail)}")
        choice = completion["choices"][0]
        if (ending := choice.get("finish_reason")) in ("error", "content_filter"):
            raise CallError(f"{self.origin} stopped the reply early ({ending}).")
        content = choice["message"].get("content") or choice["message"].get("refusal") or ""
        # Mistral's reasoning models give a list of parts, with the thoughts in parts of another type.
        parts = [
            {"text": it} if isinstance(it, str) else it for it in ([content] if isinstance(content, str) else content)
        ]
        text = "".join(
            it["text"] for it in parts if it.get("type", "text") in ("text", "output_text") and not it.get("thought")
        )
        return Reply(text, ending in ("length", "model_length"))

    def _refusal(self, error: openai.APIStatusError) -> CallError:
        status, advice = error.status_code, ""
        if error.response.is_redirect:
            advice = "aicd doesn't follow redirects. If you trust the new address, give it as --base-url."
        elif status in (401, 403):
            advice = "Check the key." if self._key else "No key was sent: name its variable with --api-key-env."
        elif status == 402:
            advice = "Check the account's credit."
        elif status == 404:
            advice = "Check the model's name, and the base URL: most end in /v1."
        detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        quoted = self._redacted(error.response.headers.get("location") or detail or "").rstrip(".")
        return CallError(f"{self.origin} answered {status} ({quoted}). {advice}".strip(), is_lasting=bool(advice))

    def _redacted(self, detail: object) -> str:
        """Return a server's error text, shortened, and without the key or any secret from the URL's query."""
        text = " ".join(str(detail).split())
        in_query = (it for name, it in self._query.items() if len(it) >= _SHORTEST_KEY and name != "api-version")
        for secret in filter(None, [self._key, *in_query]):
            text = text.replace(secret, "…")
        return text[:_LONGEST_DETAIL]


def _origin(url: str) -> str:
    """Return the scheme, host and port, which are safe to show."""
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
    """Return the headers that the SDK fills from the environment."""
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    return ["OpenAI-Organization", "OpenAI-Project", *filter(None, custom)]
