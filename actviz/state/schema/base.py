"""The building blocks of a scene."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, lru_cache
from typing import Annotated, Self

import msgspec
from msgspec import Meta

from actviz import i18n
from actviz.core.activation import MAX_ABS, Activation
from actviz.core.catalogue import activation
from actviz.core.formulas.formula import formula
from actviz.core.formulas.plain_text import to_plain_text
from actviz.state import numbers

Number = Annotated[float, Meta(ge=-MAX_ABS, le=MAX_ABS)]
Index = Annotated[int, Meta(ge=0, le=1_000_000)]
Text = Annotated[str, Meta(max_length=2000)]
Span = tuple[Number, Number]
"""From low to high."""

MAX_FORMULAS = 300
_formulas_read: ContextVar[set[str] | None] = ContextVar("formulas_read", default=None)


def next_seed(seed: int) -> int:
    return (seed + 1) % 1_000_000


class Frozen(msgspec.Struct, frozen=True, cache_hash=True, forbid_unknown_fields=True):
    """Immutable data that is also the schema of the lesson file.

    Constraints in annotations are checked when a file is read; `__post_init__` also runs on every edit.
    """


class Words(Frozen, frozen=True, omit_defaults=True):
    """A name or caption in either language or both. `str()` gives the one to show."""

    en: Text = ""
    ja: Text = ""

    def __str__(self) -> str:
        return (self.ja or self.en) if i18n.language() == "ja" else (self.en or self.ja)

    def __bool__(self) -> bool:
        return bool(self.en or self.ja)

    def rewrite(self, text: str) -> Self:
        """With `text` for the current language. A text that had no translation is replaced whole."""
        kept = self if self.en and self.ja and text else type(self)()
        return msgspec.structs.replace(kept, **{i18n.language(): text})


class Function(Frozen, frozen=True, omit_defaults=True, dict=True):
    """An activation as data: a built-in's name, or the name "formula" with its text."""

    name: str
    parameters: dict[str, float] = msgspec.field(default_factory=dict)
    formula: Text = ""

    def __post_init__(self) -> None:
        if self.formula and (read := _formulas_read.get()) is not None:
            read.add(self.formula)
            if len(read) > MAX_FORMULAS:
                message = i18n._("A lesson can have up to {count} different formulas")
                raise ValueError(message.format(count=MAX_FORMULAS))
        _build(self)

    def __hash__(self) -> int:
        return hash((self.name, self.formula, frozenset(self.parameters.items())))

    @classmethod
    def of(cls, f: Activation) -> Self:
        return cls(f.name, dict(f.parameters), f.definition.typed)

    @classmethod
    def named(cls, name: str, /, **parameters: float) -> Self:
        return cls.of(activation(name, **parameters))

    @cached_property
    def activation(self) -> Activation:
        return _build(self)

    @property
    def title(self) -> str:
        """Its name, or its formula as mathematics."""
        return to_plain_text(self.formula) if self.formula else i18n._(self.activation.definition.title)

    def label(self, name: str = "") -> str:
        """Its title, or `name`, with its settings: PReLU, a = 0.25."""
        f = self.activation
        settings = [f"{p.symbol} = {numbers.trimmed(f.parameters[p.name])}" for p in f.definition.parameters]
        return ", ".join([name or self.title, *settings])


def refuse_softmax(settings: tuple[object, ...]) -> None:
    """Among the settings of hidden layers."""
    if any(isinstance(each, Function) and each.name == "softmax" for each in settings):
        raise ValueError(i18n._("Only the last layer can be softmax"))


@contextmanager
def limit_formulas() -> Iterator[None]:
    """Around the reading of a file, so that one with too many formulas is refused before all are parsed."""
    token = _formulas_read.set(set())
    try:
        yield
    finally:
        _formulas_read.reset(token)


@lru_cache(maxsize=128)
def _build(function: Function) -> Activation:
    if function.name == "formula":
        return formula(function.formula, **function.parameters)
    if function.formula:
        raise ValueError(i18n._("A function with a formula must have the name “formula”"))
    built = activation(function.name, **function.parameters)
    if built.name != function.name:
        raise ValueError(i18n._("Write the function's name as “{name}”").format(name=built.name))
    return built
