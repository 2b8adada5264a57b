"""Users' own functions, named as `file.py:function` or `module:function`."""

import runpy
from collections.abc import Callable
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from aicon_gaze.core.errors import GazeError


@cache
def load_function(name: str) -> Callable[..., Any]:
    source, _, attribute = name.rpartition(":")
    try:
        if source.endswith(".py"):
            function = runpy.run_path(str(Path(source).expanduser()))[attribute]
        else:
            function = resolve_name(name)
    except (OSError, ImportError, AttributeError, KeyError, SyntaxError, ValueError) as error:
        raise GazeError(
            f"could not load {name!r} as file.py:function or module:function: {error!r}"
        ) from error
    if not callable(function):
        raise GazeError(f"{name!r} is no function: write file.py:function or module:function")
    return function


def split_names(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]
