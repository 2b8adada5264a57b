"""`aicon-gaze train-saliency`: fit the readout to fixations on still images, and score it."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from safetensors.torch import save_file

from aicon_gaze.analysis.saliency_training import (
    SAM_SIZES,
    Example,
    encode_examples,
    mean_nss,
    train,
)
from aicon_gaze.cli.console import progress_bar, say
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError
from aicon_gaze.cues.sam.model import sam_for
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.io.clips import list_clips
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.images import read_image
from aicon_gaze.io.tables import read_table

_COLUMNS = ("clip", "observer", "start_ms", "x_px", "y_px")


def train_saliency(
    data: Path, out: Path, parameters: Parameters, held_out: float, epochs: int, seed: int
) -> None:
    weights, note = out / "saliency.safetensors", out / "saliency.json"
    for path in (weights, note):
        if path.exists():
            raise GazeError(f"{path} exists: choose another --out")
    fixations = _read_fixations(data / "fixations.csv")
    clips = [c for c in list_clips([data / "clips.csv"], Viewing()) if c.name in fixations]
    split = round(len(clips) * (1 - held_out))
    if not 0 < split < len(clips):
        raise GazeError(
            f"{data} has {len(clips)} images with fixations: too few to leave {held_out:.0%} out"
        )
    out.mkdir(parents=True, exist_ok=True)
    sam = sam_for(parameters)
    with progress_bar() as progress:
        images = [
            encode_examples(sam, read_image(clip.path), fixations[clip.name])
            for clip in progress.track(clips, description="encoding")
        ]
        task = progress.add_task("training", total=epochs)
        readout = train(_usable(images[:split]), epochs, seed, lambda: progress.advance(task))
    scores = {
        str(side): round(
            mean_nss(readout, _usable([image[i : i + 1] for image in images[split:]])), 3
        )
        for i, side in enumerate(SAM_SIZES)
    }
    save_file(readout.state_dict(), weights)
    content = {
        "data": data.resolve().name,
        "sam_model": parameters.sam_model,
        "training_images": split,
        "held_out_images": [clips[split].name, clips[-1].name],
        "epochs": epochs,
        "seed": seed,
        "held_out_nss_by_sam_size": scores,
    }
    note.write_text(json.dumps(content, indent=2) + "\n")
    say(f"NSS on {len(clips) - split} images left out, by sam_size: {scores}")
    say(f"use the readout with --set saliency_weights={weights}")


def _usable(images: list[list[Example]]) -> list[Example]:
    examples = [example for image in images for example in image if len(example.fixations)]
    if not examples:
        raise GazeError("no fixation lies inside its image: x_px and y_px must be pixels")
    return examples


def _read_fixations(table: Path) -> dict[str, Array]:
    """Each image's fixations, without each scanpath's first, which the image did not choose."""
    scanpaths = defaultdict(list)
    for row in read_table(table, _COLUMNS):
        scanpaths[row.text("clip"), row.text("observer")].append(
            [row.number(column) for column in _COLUMNS[2:]]
        )
    images: dict[str, list[list[float]]] = defaultdict(list)
    for (clip, _), rows in scanpaths.items():
        images[clip].extend(row[1:] for row in sorted(rows)[1:])
    return {clip: np.array(points) for clip, points in images.items() if points}
