"""Phrases: regular expressions that can be looked up by their words, as in an index.

A phrase ignores case, and `.*` stands for up to 400 characters. The words that it spells out must
be whole words of the line, and it needs one that is not optional, or a choice `(a|b)` of such. A
word is a run of letters, except that Error, Exception and Warning always stand alone. So a line
costs one look-up for each of its words, however many phrases there are.

`{name}` stands for that entry of `data/terms.yaml`.
"""

import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from cuda_matrix.catalog import datafiles

Words = frozenset[bytes]

_TERM = re.compile(r"\{([a-z]+)\}")
_LETTERS = bytes(
    ord(char.lower() if char in string.ascii_letters + "\n" else " ")
    for char in map(chr, range(256))
)
# Stands where a pattern leaves open whether letters follow. No message holds it.
_OPEN = "qqqq"
# In order, these leave only letters, spaces, groups and quantifiers.
_REDUCTIONS = (
    (r"\\[^wSD]", " "),
    (r"\\[wSD]|\[\^[^]]*\]|\[[^]]*[A-Za-z][^]]*\]", _OPEN),
    (r"\[[^]]*\]|\.\*|\.\{0,\d+\}", " "),
    (r"\.", _OPEN),
    (r"\(\?(:|P<\w+>)", "("),
)
_OPTIONAL = r"(?:[?*]|\{0,\d*\})"
_INNERMOST = re.compile(rf"\(([^()]*)\)({_OPTIONAL}?)")
_OUTERMOST = re.compile(rf"\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)({_OPTIONAL}?)")
_ANYTHING = re.compile(r"\[\^\\n\]\{0,\d+\}(?=\)\?$|$)|^\^(\(\?!.*?\)\))?\.\{0,400\}\?")
# A phrase with fewer words than this is also looked up by its choices.
_ENOUGH_WORDS = 3


def spaced(text: bytes) -> bytes:
    """The words of `text` in lower case, with only spaces and its own line ends between them."""
    text = text.replace(b"\\n", b"  ").translate(_LETTERS)
    for word in (b"error", b"exception", b"warning"):
        text = text.replace(word, b" " + word + b" ")
    return text


def words_in(text: str) -> Words:
    return frozenset(spaced(text.encode(errors="replace")).split())


class Phrase:
    def __init__(self, text: str) -> None:
        self.text = outline = _TERM.sub(lambda term: datafiles.read("terms")[term[1]], text)
        for old, new in _REDUCTIONS:
            outline = re.sub(old, new, outline)
        # A line that holds the phrase has all of these words, and one from each choice.
        self.words = _spelt_out(outline)
        few = len(self.words) < _ENOUGH_WORDS
        self.choices = tuple(_choices(outline, self.words)) if few else ()
        if not self.words and not self.choices:
            raise ValueError(f"the phrase '{text}' spells out no word")

    @cached_property
    def needs(self) -> list[Words]:
        """A line that holds the phrase has a word from each of these."""
        return [*(frozenset([word]) for word in sorted(self.words)), *self.choices]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.text.replace(".*", ".{0,400}?"), re.IGNORECASE)

    @cached_property
    def core(self) -> re.Pattern[str]:
        """The whole message: with its optional ending, and without whatever else the line has."""
        text = _ANYTHING.sub("", self.pattern.pattern)
        return re.compile(re.sub(r"\)\?$", ")", text), re.IGNORECASE)


class Index:
    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.phrases = tuple(phrases)
        uses = Counter(word for phrase in self.phrases for words in phrase.needs for word in words)
        # By the two rarest words, or twice by the only one.
        self._by_pair: dict[bytes, dict[bytes, list[tuple[int, Phrase]]]] = {}
        for number, phrase in enumerate(self.phrases):
            # A long word that few phrases use is likely rare in logs too.
            need = sorted(phrase.needs, key=lambda words: sum(uses[w] / len(w) for w in words))
            for first in need[0]:
                for second in need[1] if need[1:] else [first]:
                    entries = self._by_pair.setdefault(first, {}).setdefault(second, [])
                    entries.append((number, phrase))
        self._firsts = frozenset(self._by_pair)
        self._seconds = {first: frozenset(seconds) for first, seconds in self._by_pair.items()}
        texts = " ".join(re.sub(r"\\.", " ", phrase.text) for phrase in self.phrases)
        # Every word that can make a difference to a phrase, the optional ones too.
        self.words = frozenset(w for w in spaced(texts.encode()).split() if len(w) > 2).union(uses)

    def find(self, words: Words) -> set[int]:
        """The numbers of the phrases that a line with these words may hold."""
        return {
            number
            for first in self._firsts & words
            for second in self._seconds[first] & words
            for number, phrase in self._by_pair[first][second]
            if phrase.words <= words and not any(map(words.isdisjoint, phrase.choices))
        }


def _spelt_out(outline: str) -> Words:
    while _INNERMOST.search(outline):
        outline = _INNERMOST.sub(_flatten, outline)
    if "|" in outline:
        return frozenset()
    words = spaced(re.sub(f".{_OPTIONAL}", _OPEN, outline).encode()).split()
    # Single letters turn up in every hexadecimal number.
    return frozenset(word for word in words if len(word) > 1 and _OPEN.encode() not in word)


def _flatten(group: re.Match[str]) -> str:
    """What a group does to the words on either side of it."""
    if group[1].startswith("?"):  # It only looks around.
        return ""
    left, right = group.string[: group.start()][-1:], group.string[group.end() :][:1]
    parts = group[1].split("|")
    opens_left = any(re.match(rf"[A-Za-z]|.{_OPTIONAL}|$", part) for part in parts)
    opens_right = any(re.search(rf"([A-Za-z]|{_OPTIONAL}|^)\+?$", part) for part in parts)
    if group[2]:
        # Without the group its neighbours meet.
        opens_left, opens_right = opens_left or right != " ", opens_right or left != " "
    return f"{_OPEN * opens_left} {_OPEN * opens_right}"


def _choices(outline: str, known: Words) -> Iterator[Words]:
    for group in _OUTERMOST.finditer(outline):
        if group[2] or group[1].startswith("?"):
            continue
        before, after = outline[: group.start()], outline[group.end() :]
        # A bar in an inner group has a closing bracket before any opening one.
        parts = re.split(r"\|(?![^(]*\))", group[1])
        gained = [_spelt_out(before + part + after) - known for part in parts]
        if all(gained):
            yield frozenset(max(sorted(words), key=len) for words in gained)
