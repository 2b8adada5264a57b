"""SAM 2.1's image encoder, Hiera."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from aicon_gaze.cues.sam import TRAINED_SIZE
from aicon_gaze.cues.sam.layers import Layers

_PATCH = 4
_NORM_EPS = 1e-6


class Encoder:
    def __init__(self, model: Layers, layout: Mapping[str, Any]) -> None:
        """`layout` is the backbone's part of the model's config.json."""
        self._model = model
        self._backbone = model.vision_encoder.backbone
        self._layout = layout
        self._positions: dict[tuple[int, ...], Tensor] = {}

    def __call__(self, image: Tensor) -> Tensor:
        """Encode a normalised picture (height, width, 3) into (rows, columns, channels).

        The two finer feature levels are folded into the channels of the coarse one, so that the
        result is one image message and the decoder never has to rearrange it.
        """
        stages = self._stages(image)
        neck, decoder = self._model.vision_encoder.neck.convs, self._model.mask_decoder
        top = _pointwise(stages[3], neck[0]).repeat_interleave(2, 0).repeat_interleave(2, 1)
        coarse = _pointwise(stages[2], neck[1]) + top + self._model.no_memory_embedding
        medium = _pointwise(stages[1], neck[2], decoder.conv_s1)
        fine = _pointwise(stages[0], neck[3], decoder.conv_s0)
        return torch.cat([coarse, _fold(medium), _fold(_fold(fine))], dim=-1)

    def _stages(self, image: Tensor) -> list[Tensor]:
        layout, patches = self._layout, self._backbone.patch_embed.projection
        pixels = image[None].permute(0, 3, 1, 2).to(patches.weight)
        hidden = functional.conv2d(pixels, patches.weight, patches.bias, _PATCH, padding=3)
        hidden = hidden.permute(0, 2, 3, 1) + self._position_table(*hidden.shape[2:])
        blocks, stages = enumerate(self._backbone.blocks), []
        for stage, count in enumerate(layout["blocks_per_stage"]):
            for place, (index, block) in zip(range(count), blocks, strict=False):
                pools = stage > 0 and place == 0
                is_global = index in layout["global_attention_blocks"]
                window = 0 if is_global else layout["window_size_per_stage"][stage - pools]
                heads = layout["num_attention_heads_per_stage"][stage]
                hidden = _block(block, hidden, heads, window, pools)
            stages.append(hidden[0])
        return stages

    def _position_table(self, rows: int, columns: int) -> Tensor:
        if (table := self._positions.get((rows, columns))) is None:
            side = TRAINED_SIZE // _PATCH
            window = self._backbone.pos_embed_window
            table = functional.interpolate(self._backbone.pos_embed, (side, side), mode="bicubic")
            table = table + window.tile(side // window.shape[-2], side // window.shape[-1])
            table = table[..., :rows, :columns].permute(0, 2, 3, 1).contiguous()
            self._positions = {(rows, columns): table}
        return table


def _block(block: Layers, hidden: Tensor, heads: int, window: int, pools: bool) -> Tensor:
    """The windows are padded after the projection, which saves up to half of its work."""
    normed = block.layer_norm1.norm(hidden, _NORM_EPS)
    if pools:
        hidden = _pool(block.proj.linear(normed))
    mixed = functional.linear(normed, block.attn.qkv.weight)
    if window:
        mixed = _to_windows(mixed, window)
    query, key, value = mixed.add_(block.attn.qkv.bias).chunk(3, dim=-1)
    if pools:
        query = _pool(query)
    parts = [
        p.flatten(1, 2).unflatten(-1, (heads, -1)).transpose(1, 2) for p in (query, key, value)
    ]
    attended = functional.scaled_dot_product_attention(*parts).transpose(1, 2).reshape(query.shape)
    if window:
        attended = _from_windows(attended, *hidden.shape[1:3])
    hidden = block.attn.proj.linear(attended).add_(hidden)
    normed = block.layer_norm2.norm(hidden, _NORM_EPS)
    return block.mlp.perceptron(normed, functional.gelu).add_(hidden)


def _pool(cells: Tensor) -> Tensor:
    rows = torch.maximum(cells[:, ::2], cells[:, 1::2])
    return torch.maximum(rows[:, :, ::2], rows[:, :, 1::2])


def _to_windows(cells: Tensor, side: int) -> Tensor:
    _, rows, columns, _ = cells.shape
    if rows % side or columns % side:
        cells = functional.pad(cells, (0, 0, 0, -columns % side, 0, -rows % side))
    return cells[0].unflatten(1, (-1, side)).unflatten(0, (-1, side)).transpose(1, 2).flatten(0, 1)


def _from_windows(windows: Tensor, rows: int, columns: int) -> Tensor:
    across = -(-columns // windows.shape[1])
    cells = windows.unflatten(0, (-1, across)).transpose(1, 2).flatten(2, 3).flatten(0, 1)
    return cells[None, :rows, :columns].contiguous()


def _pointwise(features: Tensor, first: Layers, second: Layers | None = None) -> Tensor:
    """Apply one 1 x 1 convolution, or two as a single product."""
    weight, bias = first.weight.flatten(1), first.bias
    if second is not None:
        outer = second.weight.flatten(1)
        weight, bias = outer @ weight, outer @ bias + second.bias
    return functional.linear(features, weight, bias)


def _fold(features: Tensor) -> Tensor:
    """Move each 2 x 2 block of cells into the channels of one."""
    return features.unflatten(1, (-1, 2)).unflatten(0, (-1, 2)).transpose(1, 2).flatten(2)
