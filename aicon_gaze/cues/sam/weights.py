"""Finding SAM's weights, without importing torch."""

import json
import os
import re
from pathlib import Path

from aicon_gaze.core.errors import GazeError

_FILES = ("config.json", "model.safetensors")
_TINY_BLOCKS = [1, 2, 7, 2]


def find_weights(name: str) -> Path:
    """The file or folder `name`, or the cached copy of that hub model, downloaded once."""
    folder = Path(name).expanduser()
    if folder.is_file():
        return folder
    if not folder.is_dir():
        folder = _from_hub(name)
    for file in _FILES:
        if not (folder / file).is_file():
            raise GazeError(f"the SAM folder {folder} has no {file}")
    return folder


def is_default_model(name: str) -> bool:
    """Whether it is SAM 2.1 tiny, under whatever name."""
    try:
        config = json.loads((find_weights(name) / "config.json").read_bytes())
        return config["vision_config"]["backbone_config"]["blocks_per_stage"] == _TINY_BLOCKS
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _from_hub(name: str) -> Path:
    if name.endswith(".pth") or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        raise GazeError(
            f"sam_model={name!r} is neither a checkpoint, a folder nor a name on the model hub"
        )
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils import logging as hub_logging

    hub_logging.set_verbosity_error()  # it would log each of its retries

    try:
        # Asking the cache first keeps later runs off the network.
        cached = [try_to_load_from_cache(name, file) for file in _FILES]
        paths = [
            path if isinstance(path, str) else hf_hub_download(name, file)
            for path, file in zip(cached, _FILES, strict=True)
        ]
    except Exception as error:  # the hub's HTTP client has errors of its own, with no common base
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise GazeError(
            f"could not download the SAM weights {name} ({reason}). Check the connection, or put "
            f"{' and '.join(_FILES)} in a folder and pass --set sam_model=FOLDER"
        ) from error
    return Path(paths[-1]).parent
