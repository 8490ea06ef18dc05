"""Credentials. Each is learnt by its value where it comes in, and taken out wherever text goes out.

What is learnt lasts as long as the process, so one call may hide a little more for another's sake.
"""

import os
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from urllib.parse import quote, unquote

MARK = "<secret>"
SECRET_NAME = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|_KEY$|_AUTH$", re.IGNORECASE)
# A shorter one would take ordinary words with it. Inside its URL it goes whatever its length.
SHORTEST = 8
# Where pip, uv and conda are told of their servers.
SOURCE_NAME = re.compile(r"(UV|PIP)_.*(INDEX|LINKS).*|CONDA_CHANNEL_ALIAS|\w+_PROXY", re.IGNORECASE)
URL = re.compile(r"(git\+)?https?://([^\s'\"]+)")
ARCHIVE = re.compile(r"\.(whl|zip|gz|bz2|html)$")
# A password may hold a slash, but a port is no password.
LOGIN = re.compile(r"(?:[^/\s:@]{0,256}:(?!\d+/)[^\s@]{1,512}?@)?(?:[^/\s]{0,512}@)?")
# Part of a path that no person would have named: long and unbroken, with capitals, or a UUID.
TOKEN = re.compile(
    r"(?=.{10})(.*[A-Z].*[A-Z0-9].*|.*\d.*[A-Z].*)|.*[a-z\d]{20}.*|.*\w{8}(-\w{4}){3}-\w{12}.*"
    r"|(.*[^a-z\d])?(?=[a-z\d]{12})([a-z]+\d+[a-z]|\d+[a-z]+\d).*"
)
LONGEST_TOKEN = 300
# Each repeat is bounded, so that the time grows with the text and no faster.
IN_ANY_URL = [
    (re.compile(f"(://){LOGIN.pattern}"), r"\1"),
    (re.compile(r"(://[^/\s]{1,256})/t/[^/\s]+"), r"\1"),
    (re.compile(r"(://(?:[^\s?:]|:(?!//)){1,2048})\?[^\s)`'\"]+"), r"\1"),
]

_learnt: set[str] = set()


def learn_urls(text: str) -> None:
    """From the URLs in a text that names indexes or channels."""
    _learnt.update(_in_urls(text))


def learn_variables(variables: Mapping[str, str]) -> None:
    _learnt.update(value for name, value in variables.items() if SECRET_NAME.search(name))


def hide_credentials(text: str) -> str:
    """Less every secret that is known, and less what any URL may carry."""
    return hide_all(known(), text)


def known() -> tuple[str, ...]:
    """As the variables are now: a notebook may set a token between two calls."""
    return _known(tuple(os.environ.items()), frozenset(_learnt))


def hide_all(secrets: tuple[str, ...], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, MARK)
    for pattern, kept in IN_ANY_URL if "://" in text else ():
        text = pattern.sub(kept, text)
    return text


@lru_cache(maxsize=1)
def _known(variables: tuple[tuple[str, str], ...], learnt: frozenset[str]) -> tuple[str, ...]:
    """The longest first, since one may hold another."""
    found = {*learnt, *(value for name, value in variables if SECRET_NAME.search(name))}
    found.update(_in_urls(" ".join(v for name, v in variables if SOURCE_NAME.fullmatch(name))))
    forms = {form for one in found for form in (one, unquote(one), quote(one, safe=""))}
    return tuple(sorted((form for form in forms if len(form) >= SHORTEST), key=len, reverse=True))


def _in_urls(text: str) -> Iterator[str]:
    for repository, rest in URL.findall(text):
        match = LOGIN.match(rest := rest.rstrip(",]}"))
        assert match
        path, _, query = rest[match.end() :].partition("#")[0].partition("?")
        user, _, password = match[0].removesuffix("@").partition(":")
        yield password or user
        yield from (pair.partition("=")[2] for pair in query.split("&"))
        # The names of repositories and files, and commits, only look like tokens.
        folders = [] if repository else [p for p in path.split("/")[1:] if not ARCHIVE.search(p)]
        yield from (p for p in [user, *folders] if len(p) > LONGEST_TOKEN or TOKEN.fullmatch(p))
