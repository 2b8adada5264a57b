"""Parameters of flow, the segmentation cues and saliency."""

from typing import Literal

from aicon_gaze.core.cue_settings import CueWeights
from aicon_gaze.core.settings import Settings, setting
from aicon_gaze.cues.sam import DEFAULT_MODEL
from aicon_gaze.cues.sam.weights import is_default_model


class MeasurementParameters(Settings):
    """All that cached cues depend on."""

    grid_rows: int = setting(
        240, "Rows of the grid that the model works on; fewer if the input has fewer.", "px",
        ge=32, le=720,
    )  # fmt: skip
    flow_resolution: Literal["half", "full"] = setting(
        "half", "Of the flow's search, relative to the grid."
    )
    low_level_scale: float = setting(
        0.5, "Size of the appearance and motion cues' input, relative to the grid.", ge=0.1, le=1
    )
    low_level_interval_s: float = setting(
        0.2, "Time between appearance and motion cues; 0 for every frame.", "s", ge=0, le=2
    )
    key_frame_interval_s: float = setting(
        0.8, "Longest time between SAM's key frames; 0 for every frame.", "s", ge=0, le=10
    )
    key_frame_change: float = setting(
        0.1, "Share of the view that flow cannot explain at which a key frame comes early.",
        gt=0, le=1,
    )  # fmt: skip
    sam_model: str = setting(
        DEFAULT_MODEL, "A SAM or SAM 2.1 on the Hugging Face hub, its folder, or a sam_vit_*.pth."
    )
    sam_size: int = setting(
        320, "Side of the square whose area SAM's input has.", "px", ge=128, le=1024
    )
    sam_prompts: int = setting(24, "Most points tried for one semantic cue.", ge=1, le=1024)
    mask_quality_share: float = setting(
        0.0,
        "Of SAM's masks at a point, the largest with this share of the best score is taken.",
        ge=0,
        le=1,
    )
    whole_objects: bool = setting(True, "Leave out masks that are parts of a free-standing one.")
    steady_masks: bool = setting(False, "Prefer the masks that repeat the last semantic cue.")
    image_rotation_deg: int = setting(
        0, "The clockwise turn that makes the picture upright. A head's profile sets this.", "deg",
        ge=0, le=270, multiple_of=90,
    )  # fmt: skip
    device: Literal["auto", "cpu", "cuda"] = setting("auto", "Where SAM runs; auto prefers cuda.")
    precision: Literal["auto", "float32", "float16", "bfloat16"] = setting(
        "auto", "SAM's numbers; auto is float16 on a GPU and float32 elsewhere."
    )


class CueParameters(CueWeights, MeasurementParameters):
    prompt: Literal["sam", "low_level"] = setting(
        "sam", "What is asked at the gaze: SAM, or a segmentation by colour."
    )
    saliency_scale: Literal["frame", "absolute"] = setting(
        "frame", "Scale each frame's maximum to 1, or leave an empty view without a salient spot."
    )
    saliency_power: float = setting(1.7, "Sharpens the readout's map.", ge=0.1, le=4)
    centre_sigma: float = setting(
        0.41, "σ of a centre bias on that map, as a share of the frame's sides; 0 for none.",
        ge=0, le=10,
    )  # fmt: skip
    saliency_weights: str = setting(
        "", "A readout written by `train-saliency`; empty for the one in the package."
    )

    @property
    def readout_fits_sam(self) -> bool:
        """The packaged readout knows the default model's features only."""
        is_known = self.saliency_weights or self.sam_model == DEFAULT_MODEL
        return bool(is_known) or is_default_model(self.sam_model)
