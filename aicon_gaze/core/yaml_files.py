"""Settings files: the packaged ones by name, and a user's by path."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from aicon_gaze.core.errors import GazeError

CONFIG = Path(str(files("aicon_gaze.config")))
_MAX_BYTES = 100_000
_PLAIN_VALUES: dict[Any, Any] = {
    None: [
        ("tag:yaml.org,2002:null", re.compile(r"(~|null|Null|NULL|)$")),
        ("tag:yaml.org,2002:int", re.compile(r"[-+]?(0|[1-9][0-9]*)$")),
        ("tag:yaml.org,2002:float", re.compile(r"[-+]?[0-9]+\.[0-9]*$")),
    ]
}


class _StrictLoader(yaml.SafeLoader):
    """YAML 1.1 reads 010 as 8, 1:30 as 90 and `off` as a 0 that passes for any number.

    Here all but plain decimals stay text, which each setting then reads as its own type.
    """

    yaml_implicit_resolvers = _PLAIN_VALUES

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        # Editors and web pages put in blanks that look like spaces, and that YAML refuses.
        self.buffer = re.sub("[\t\xa0]", " ", self.buffer)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        names = set()
        for key, _ in node.value:
            if (name := _name(key.value)) in names:
                raise yaml.MarkedYAMLError(
                    problem=f"{name} is given twice", problem_mark=key.start_mark
                )
            names.add(name)
        return super().construct_mapping(node, deep)


def _name(key: object) -> str:
    return re.sub(r"[ -]+", "_", str(key).lower())


def read_settings(name: str | Path, folder: Path, kind: str) -> tuple[Path, dict[str, Any]]:
    """Read the file `name`, or the one so named in `folder`. Keys come back in snake case."""
    packaged = {path.stem: path for path in sorted(folder.glob("*.yaml"))}
    path = packaged.get(str(name), Path(name).expanduser())
    if not path.is_file():
        raise GazeError(
            f"no {kind} {str(name)!r}: give a YAML file or one of {', '.join(packaged)}"
        )
    if path.stat().st_size > _MAX_BYTES:
        raise GazeError(f"{path} is too large for a {kind}: the limit is {_MAX_BYTES} bytes")
    if not path.stat().st_size:
        raise GazeError(f"{path} is empty")
    try:
        content = yaml.load(path.read_bytes(), _StrictLoader)
    except (yaml.YAMLError, OSError, ValueError, RecursionError) as error:
        raise GazeError(f"{path} is not readable YAML: {_cause(error)}") from error
    if not isinstance(content, dict | None):
        raise GazeError(f"{path} must hold lines of the form 'name: value'")
    return path, {_name(key): value for key, value in (content or {}).items()}


def _cause(error: Exception) -> str:
    if isinstance(error, yaml.reader.ReaderError):
        return f"{error.reason} at position {error.position}: save it as UTF-8 text"
    return " ".join(str(error).replace('in "<byte string>", ', "in ").split())
