"""What a user says about a log. The command's options and the study's config keys have these names."""

import io
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from regretlab.inputs import Number, Probability, Strict


def split_names(*lists: str) -> list[str]:
    return [name.strip() for names in lists for name in names.split(",") if name.strip()]


def _listed(given: object) -> object:
    if isinstance(given, str):
        return split_names(given)
    return [given] if isinstance(given, int | float) else given


def _as_names(given: object) -> object:
    """A value such as 1 or True is matched as it is written."""
    listed = _listed(given)
    return list(map(str, listed)) if isinstance(listed, list | tuple) else listed


MOST_PRICES = 200
Names = Annotated[list[str], BeforeValidator(_as_names)]


class Options(Strict):
    price: Annotated[str, Field(min_length=1)]
    sold: Annotated[str, Field(min_length=1)]
    features: Names = []
    categories: Names = []  # features to read as labels, even where they look like numbers
    quantities: bool = False  # `sold` holds amounts, and any positive one is a sale
    sale: Names = []  # the values of `sold` that mean a sale
    blanks: Names = []  # columns in which a blank is a label, or no sale
    trials: str | None = None  # the column that counts a row's offers; `sold` then counts its sales
    cluster: str | None = None
    slope_by: Names = []
    demand: Literal["linear", "log", "levels"] = "linear"
    prices: Annotated[list[Number], Field(max_length=MOST_PRICES), BeforeValidator(_listed)] = []
    decimal: Literal["point", "comma"] | None = None
    encoding: str = "utf-8-sig"
    cost: Annotated[Number, Field(ge=0)] = 0.0
    radius: Literal["chi2", "paper"] = "chi2"
    delta: Annotated[Probability, Field(ge=1e-12)] = 0.05

    @property
    def all_features(self) -> list[str]:
        return list(dict.fromkeys([*self.features, *self.categories, *self.slope_by]))

    @property
    def labelled(self) -> set[str]:
        """The features that are labels even where they look like numbers."""
        return {*self.categories, *self.blanks, *(set(self.slope_by) - set(self.features))} - {self.sold}

    @property
    def roles(self) -> list[str]:
        return [self.price, self.sold, *([self.trials] if self.trials else []), *self.all_features]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.roles, *([self.cluster] if self.cluster else [])]))

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding=name)
        except LookupError:
            raise ValueError("should be a text encoding, such as cp1252 or utf-16") from None
        return name

    @model_validator(mode="after")
    def _one_role_each(self) -> Self:
        for name in self.roles:
            if self.roles.count(name) > 1:
                raise ValueError(f"the column {name!r} can be only one of price, sold, trials and a feature")
        for name in set(self.blanks) - {self.sold, *self.all_features}:
            raise ValueError(f"--blanks names {name!r}, which is neither --sold nor among --features")
        if sum(map(bool, (self.quantities, self.sale, self.trials))) > 1:
            raise ValueError("--quantities, --sale and --trials each say how to read --sold: give only one")
        if self.cluster and self.radius == "paper":
            raise ValueError("the paper's radius needs independent rows: with --cluster, use --radius chi2")
        return self
