"""Validation of what users type, in a config file or on the command line."""

from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from logging import getLogger
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

MOST_DIGITS = 100  # far past every stated limit; 1e999999999 would fill the memory


class InputError(ValueError):
    """Bad input. The message names the cause and the fix, and is shown without a traceback."""


def _no_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _whole_number(value: Any) -> Any:
    """Read `1e5` exactly; YAML hands it over as text, and a float would round 1e18 + 1."""
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        raise ValueError("should be a whole number, such as 1000 or 1e3") from None
    if not number.is_finite() or number != number.to_integral_value():
        raise ValueError("should be a whole number, such as 1000 or 1e3")
    if number.adjusted() > MOST_DIGITS:
        raise ValueError("is far too large")
    return int(number)


Whole = Annotated[int, Field(ge=0), BeforeValidator(_whole_number)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_whole_number)]
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_no_truth_value)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False), BeforeValidator(_no_truth_value)]
Probability = Annotated[float, Field(gt=0, lt=1), BeforeValidator(_no_truth_value)]


def readable(number: int) -> str:
    """1,000,000, but 10^34."""
    power = len(str(number)) - 1
    return f"10^{power}" if power > 9 and number == 10**power else f"{number:,}"


def within(least: int, most: int) -> BeforeValidator:
    """A whole number with stated limits: `Annotated[int, within(2, 10**6)]`."""

    def check(value: Any) -> int:
        number = _whole_number(value)
        if not least <= number <= most:
            raise ValueError(f"should be from {readable(least)} to {readable(most)}")
        return number

    return BeforeValidator(check)


def unknown(kind: str, name: object, known: Any) -> InputError:
    """The error for a misspelt name, with the nearest match and the choices."""
    guess = get_close_matches(str(name).lower(), list(known), n=1)
    hint = f"did you mean '{guess[0]}'? " if guess else ""
    return InputError(f"unknown {kind} '{name}': {hint}(choose from {', '.join(known)})")


class Strict(BaseModel):
    """Immutable settings that refuse an unknown key."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    RETIRED: ClassVar[tuple[str, ...]] = ()  # keys of a released config that no longer set anything

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        for key in given:
            if key in cls.RETIRED:
                getLogger(__name__).warning(f"note: the key '{key}' has no effect, as its check was removed")
            elif key not in cls.model_fields:
                raise unknown("key", key, cls.model_fields)
        return {key: value for key, value in given.items() if key not in cls.RETIRED}


Settings = TypeVar("Settings", bound=BaseModel)


def validated(model: type[Settings], given: Any, *where: str) -> Settings:
    """Settings from raw values, or an InputError with a line for each wrong key, prefixed by `where`."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise InputError("\n".join(_describe(problem, where) for problem in error.errors())) from None


def _describe(problem: Any, where: tuple[str, ...]) -> str:
    key = ".".join(part for part in (*where, *problem["loc"]) if isinstance(part, str))
    message = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if not isinstance(problem["input"], Mapping):
        message += f" (got {problem['input']!r})"
    return f"{key}: {message}" if key else message
