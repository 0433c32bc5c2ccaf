"""Exercises answered with numbers or words, read as people type them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rlcore.teaching.checking.verdicts import CORRECT, NOT_ATTEMPTED, NOT_YET, Verdict, which_parts

HOW_TO_WRITE = "Write numbers like 0.75 or 3/4, with a point and no comma inside."


@dataclass(frozen=True)
class Question:
    """Answered with a number, a word, or a tuple of them. Below 10, two digits will do."""

    answer: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)  # what to say: the wrong answer
    otherwise: str = ""  # a nudge that does not give the answer away

    def __post_init__(self) -> None:
        for message, mistake in self.mistakes.items():
            if not isinstance(message, str) or len(_parts(mistake)) != len(_parts(self.answer)):
                raise ValueError(
                    "`mistakes` maps what to say to a wrong answer with as many parts as the "
                    f"right one, but has {message!r}: {mistake!r}."
                )

    def verdict(self, given: Any) -> Verdict:
        wanted = _parts(self.answer)
        parts = _parts(given, several=len(wanted) > 1)
        if all(part is ... or part is None for part in parts):
            return Verdict(NOT_ATTEMPTED)
        if len(parts) == 2 and len(wanted) == 1 and not isinstance(wanted[0], str):
            return _not_yet("The answer has 1 part.", HOW_TO_WRITE)  # Python splits 0,75
        if len(parts) != len(wanted) or any(part is ... for part in parts):
            return _not_yet(f"The answer has {len(wanted)} part{'s' * (len(wanted) > 1)}.")
        try:
            read = [_read(part, like) for part, like in zip(parts, wanted, strict=True)]
        except ValueError as error:
            return _not_yet(str(error))
        known = self._recognised(read)
        if known == CORRECT:
            return Verdict(CORRECT)
        if not known and all(_near(x, y, 0.05) for x, y in zip(read, wanted, strict=True)):
            known = "That is close. Give more digits, or type the expression, like 1/3."
        return _not_yet(known or self.otherwise, which_parts(read, wanted, _rounded))

    def _recognised(self, read: list[float | str]) -> str:
        """CORRECT, a mistake's message, or "". A rounded answer must fit only one of them."""
        answers = {CORRECT: self.answer, **self.mistakes}
        for message, answer in answers.items():
            if all(map(_near, read, _parts(answer))):
                return message
        roughly = [k for k, answer in answers.items() if all(map(_rounded, read, _parts(answer)))]
        return roughly[0] if len(roughly) == 1 else ""


def _not_yet(*sentences: str) -> Verdict:
    return Verdict(" ".join(filter(None, [NOT_YET, *sentences])))


def _parts(answer: Any, several: bool = False) -> list[Any]:
    if isinstance(answer, np.ndarray):
        answer = answer.ravel().tolist()
    if isinstance(answer, str):  # "1, 2" is two parts; "1,2" only if several are wanted
        parts = re.split(r"[;,]" if several else r";|,\s", _plain(answer).strip(" ()[]"))
        return [part.strip() if part.strip(" .") else ... for part in parts]
    parts = list(answer) if isinstance(answer, list | tuple) else [answer]
    return [("yes" if x else "no") if isinstance(x, bool | np.bool_) else x for x in parts]


def _plain(text: str) -> str:
    """Ordinary characters for fancy ones, without turning 1½ into 11/2 or 2² into 22."""
    return unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞¹²³⁰-⁹])", " ", text))


def _read(part: Any, like: Any) -> float | str:
    text = _plain(str(part)).strip().casefold()
    if isinstance(like, str):
        return text.rstrip(".")
    text = re.sub(r"\s*([-/%])\s*", r"\1", text.translate(str.maketrans("−–⁄", "--/")))
    text = re.sub("∞|infinite", "inf", text).replace("undefined", "nan")
    try:
        above, slash, below = text.rstrip("%").partition("/")
        return float(above) / float(below if slash else 1) / 100 ** ("%" in text)
    except (ValueError, ArithmeticError):
        raise ValueError(f"{part!r} cannot be read as a number. {HOW_TO_WRITE}") from None


def _rounded(given: float | str, answer: Any) -> bool:
    fraction = not isinstance(answer, str) and abs(answer) < 10  # 120 is no rounding of 123
    nudges = (1 - 1e-9, 1 + 1e-9) if fraction else ()  # a half may be rounded either way
    return _near(given, answer) or any(given == float(f"{answer * x:.2g}") for x in nudges)


def _near(given: float | str, answer: Any, within: float = 0.005) -> bool:
    if isinstance(given, str) or isinstance(answer, str):
        return given == str(answer).casefold().rstrip(".")
    if isinstance(answer, int | np.integer) and given.is_integer():
        return bool(given == answer)  # 1001 steps are not 1000
    return bool(np.isclose(given, float(answer), within, 0 if answer else 1e-9, equal_nan=True))
