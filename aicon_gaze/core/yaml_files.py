"""Settings files: the packaged ones by name, and a user's by path."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from aicon_gaze.core.errors import GazeError

CONFIG = Path(str(files("aicon_gaze.config")))
_MAX_BYTES = 100_000


class _StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [str(key.value).lower() for key, _ in node.value]
        for key in keys:
            if keys.count(key) > 1:
                raise yaml.YAMLError(f"{key} is given twice")
        return super().construct_mapping(node, deep)


def read_settings(name: str | Path, folder: Path, kind: str) -> tuple[Path, dict[str, Any]]:
    """Read the file `name`, or the one so named in `folder`. Keys come back in lower case."""
    packaged = {path.stem: path for path in sorted(folder.glob("*.yaml"))}
    path = packaged.get(str(name), Path(name).expanduser())
    if not path.is_file():
        raise GazeError(
            f"no {kind} {str(name)!r}: give a YAML file or one of {', '.join(packaged)}"
        )
    if path.stat().st_size > _MAX_BYTES:
        raise GazeError(f"{path} is too large for a {kind}: the limit is {_MAX_BYTES} bytes")
    try:
        content = yaml.load(path.read_bytes(), _StrictLoader) or {}
    except (yaml.YAMLError, OSError) as error:
        raise GazeError(f"{path} is not readable YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise GazeError(f"{path} must hold lines of the form 'name: value'")
    return path, {str(key).lower(): value for key, value in content.items()}
