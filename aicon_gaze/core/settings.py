"""The form in which every parameter is defined, once."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from aicon_gaze.core.errors import GazeError

S = TypeVar("S", bound="Settings")


class Settings(BaseModel):
    """Named values that are checked on creation and never change."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls: type[S], values: Mapping[str, Any], origin: str) -> S:
        """Create them, or say which values of `origin` are refused and why."""
        try:
            return cls(**values)
        except ValidationError as error:
            reasons = "; ".join(cls._explain(problem) for problem in error.errors())
            raise GazeError(f"{origin}: {reasons}") from None

    @classmethod
    def _explain(cls, problem: Mapping[str, Any]) -> str:
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            close = get_close_matches(name, cls.model_fields, n=1)
            hint = f"did you mean {close[0]}?" if close else f"known: {', '.join(cls.model_fields)}"
            return f"unknown parameter {name!r} ({hint})"
        if problem["type"] == "missing":
            return f"{name} is missing"
        reason = problem["msg"].removeprefix("Value error, ")
        return f"{name}={problem['input']}: {reason}" if name else reason


def setting(default: Any, description: str, unit: str = "", **limits: Any) -> Any:
    """Define a parameter for YAML files, `--set`, ROS and the docs alike."""
    return Field(default, description=description, json_schema_extra={"unit": unit}, **limits)


@cache
def _schemas(kind: type[Settings]) -> dict[str, Any]:
    return kind.model_json_schema()["properties"]


def describe(kind: type[Settings], name: str) -> tuple[str, str, str]:
    """A parameter's description, unit and allowed values."""
    schema = _schemas(kind)[name]
    signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
    allowed = [f"{sign} {schema[key]:g}" for key, sign in signs.items() if key in schema]
    return schema["description"], schema["unit"], ", ".join(map(str, schema.get("enum", allowed)))
