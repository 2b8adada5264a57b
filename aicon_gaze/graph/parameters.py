"""All parameters of the model, and the presets that set them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aicon_gaze.belief.parameters import FilterParameters
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.plugins import split_names
from aicon_gaze.core.settings import describe
from aicon_gaze.core.yaml_files import CONFIG, read_settings
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.decision.parameters import DecisionParameters

_MAX_BASES = 8


class Parameters(DecisionParameters, FilterParameters, CueParameters):
    def with_absolute_paths(self) -> "Parameters":
        """For a process in another folder."""
        located = {
            name: _located(getattr(self, name)) for name in ("sam_model", "saliency_weights")
        }
        for name in ("user_cue", "sensitivity_terms", "feature_terms"):
            parts = (entry.rpartition(":") for entry in split_names(getattr(self, name)))
            located[name] = ",".join(
                _located(source) + colon + function
                if source.endswith(".py")
                else source + colon + function
                for source, colon, function in parts
            )
        return self.model_copy(update=located)


def _located(name: str) -> str:
    path = Path(name).expanduser()
    return str(path.absolute()) if name and path.exists() else name


def load_parameters(
    preset: str | Path = "default", overrides: Mapping[str, Any] | None = None
) -> Parameters:
    """Read a preset, by name or path, and apply `overrides`."""
    values = _preset_values(preset, _MAX_BASES)
    Parameters.checked(values, f"preset {preset}")
    return Parameters.checked({**values, **(overrides or {})}, "bad setting")


def _preset_values(preset: str | Path, bases_left: int) -> dict[str, Any]:
    path, values = read_settings(preset, CONFIG, "preset")
    if "base" not in values:
        return values
    if not bases_left:
        raise GazeError(f"{path} is its own base, directly or through other presets")
    base = str(values.pop("base"))
    beside = path.parent / base
    return _preset_values(beside if beside.is_file() else base, bases_left - 1) | values


def parse_assignments(assignments: list[str]) -> dict[str, str]:
    """Split each KEY=VALUE."""
    for assignment in assignments:
        if "=" not in assignment:
            raise GazeError(f"the setting {assignment!r} must have the form KEY=VALUE")
    pairs = (assignment.split("=", 1) for assignment in assignments)
    return {key.strip().lower(): value.strip() for key, value in pairs}


def parameter_table() -> str:
    """Every parameter in Markdown, with `paper`'s value where it is not the default."""
    default, paper = load_parameters().model_dump(), load_parameters("paper").model_dump()
    lines = ["| name | default | paper | unit | allowed | meaning |", "|---" * 6 + "|"]
    for name, value in default.items():
        description, unit, allowed = describe(Parameters, name)
        values = [f"{v:.5g}" if isinstance(v, float) else str(v) for v in (value, paper[name])]
        in_paper = "" if paper[name] == value else values[1]
        lines.append(
            f"| `{name}` | {values[0]} | {in_paper} | {unit} | {allowed} | {description} |"
        )
    return "\n".join(lines)
