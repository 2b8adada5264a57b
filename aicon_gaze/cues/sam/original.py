"""The first SAM, as ViT-B, L or H, with the layers of the `segment-anything` package."""

import re
import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from aicon_gaze.core.errors import GazeError
from aicon_gaze.cues.sam import CELL, COARSE_CHANNELS, FEATURE_CHANNELS

_KIND_OF_WIDTH = {768: "vit_b", 1024: "vit_l", 1280: "vit_h"}
_OFFICIAL_NAMES = (
    (r"^shared_image_embedding\..*", "prompt_encoder.pe_layer.positional_encoding_gaussian_matrix"),
    (r"^vision_encoder\.layers", "vision_encoder.blocks"),
    (r"^vision_encoder", "image_encoder"),
    (r"projection", "proj"),
    (r"neck\.conv1", "neck.0"),
    (r"neck\.layer_norm1", "neck.1"),
    (r"neck\.conv2", "neck.2"),
    (r"neck\.layer_norm2", "neck.3"),
    (r"mask_embed\.conv1", "mask_downscaling.0"),
    (r"mask_embed\.layer_norm1", "mask_downscaling.1"),
    (r"mask_embed\.conv2", "mask_downscaling.3"),
    (r"mask_embed\.layer_norm2", "mask_downscaling.4"),
    (r"mask_embed\.conv3", "mask_downscaling.6"),
    (r"upscale_conv1", "output_upscaling.0"),
    (r"upscale_layer_norm", "output_upscaling.1"),
    (r"upscale_conv2", "output_upscaling.3"),
    (r"\.point_embed\.", ".point_embeddings."),
    (r"layer_norm", "norm"),
    (r"(head|mlps\.\d)\.layers\.0", r"\1.layers.1"),
    (r"proj_in", "layers.0"),
    (r"proj_out", "layers.2"),
)


def as_official(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Rename the tensors of the hub's facebook/sam-vit-* as the official checkpoints have them."""
    renamed = {}
    for name, tensor in tensors.items():
        for old, new in _OFFICIAL_NAMES:
            name = re.sub(old, new, name)
        renamed[name] = tensor
    renamed.pop("prompt_encoder.shared_embedding.positional_embedding", None)
    return renamed


def _builders() -> Any:
    """The package's own __init__ needs torchvision for parts not used here, so it is not run."""
    spec = find_spec("segment_anything")
    if spec is None:
        raise GazeError("this SAM needs the package segment-anything: pip install '.[sam]'")
    package = sys.modules.setdefault("_segment_anything", ModuleType("_segment_anything"))
    package.__path__ = list(spec.submodule_search_locations or ())
    return import_module("_segment_anything.build_sam").sam_model_registry


class OriginalSam:
    """As with SAM 2.1, a small picture has the positions of the trained square's corner."""

    def __init__(self, checkpoint: Mapping[str, Tensor], device: str, dtype: torch.dtype) -> None:
        kind = _KIND_OF_WIDTH[checkpoint["image_encoder.pos_embed"].shape[-1]]
        with torch.device("meta"):
            model = _builders()[kind]()
        model.load_state_dict(checkpoint, assign=True)
        self._encoder = model.image_encoder.to(device, dtype).eval()
        self._prompts = model.prompt_encoder.to(device).eval()
        self._decoder = model.mask_decoder.to(device).eval()
        self._positions = self._prompts.get_dense_pe()

    def encode(self, image: Tensor) -> Tensor:
        encoder = self._encoder
        rows, columns = (side // CELL for side in image.shape[:2])
        corner = {"pos_embed": encoder.pos_embed[:, :rows, :columns]}
        for index, block in enumerate(encoder.blocks):
            for name, side in (("rel_pos_h", rows), ("rel_pos_w", columns)):
                if not block.window_size:
                    table = getattr(block.attn, name)
                    middle = len(table) // 2
                    corner[f"blocks.{index}.attn.{name}"] = table[middle - side + 1 : middle + side]
        pixels = image[None].permute(0, 3, 1, 2).to(encoder.pos_embed)
        features = torch.func.functional_call(encoder, corner, pixels)[0].permute(1, 2, 0)
        return functional.pad(features, (0, FEATURE_CHANNELS - COARSE_CHANNELS))

    def decode(self, features: Tensor, points_px: Tensor) -> tuple[Tensor, Tensor]:
        rows, columns, _ = features.shape
        clicks = points_px[:, None] - 0.5, torch.ones_like(points_px[:, :1])
        sparse, dense = self._prompts(clicks, boxes=None, masks=None)
        return self._decoder(
            image_embeddings=features[None, ..., :COARSE_CHANNELS].permute(0, 3, 1, 2).float(),
            image_pe=self._positions[..., :rows, :columns],
            sparse_prompt_embeddings=sparse,
            dense_prompt_embeddings=dense[..., :rows, :columns],
            multimask_output=True,
        )
