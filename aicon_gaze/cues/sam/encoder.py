"""SAM's image encoder."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers.models.sam2.modeling_sam2 import do_pool, window_partition, window_unpartition

from aicon_gaze.cues.sam import TRAINED_SIZE

_PATCH = 4


class Encoder:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._backbone = model.vision_encoder.backbone
        self._positions: dict[tuple[int, ...], Tensor] = {}

    def __call__(self, image: Tensor) -> Tensor:
        """Encode a normalised picture (height, width, 3) into (rows, columns, channels).

        The two finer feature levels are folded into the channels of the coarse one, so that the
        result is one image message and the decoder never has to rearrange it.
        """
        hidden = self._backbone.patch_embed(image[None].permute(0, 3, 1, 2))
        hidden = hidden + self._position_table(*hidden.shape[1:3])
        stages = []
        for index, block in enumerate(self._backbone.blocks):
            hidden = _block(block, hidden)
            if index in self._backbone.stage_ends:
                stages.append(hidden[0])
        neck, decoder = self._model.vision_encoder.neck.convs, self._model.mask_decoder
        top = _pointwise(stages[3], neck[0]).repeat_interleave(2, 0).repeat_interleave(2, 1)
        coarse = _pointwise(stages[2], neck[1]) + top + self._model.no_memory_embedding
        medium = _pointwise(stages[1], neck[2], decoder.conv_s1)
        fine = _pointwise(stages[0], neck[3], decoder.conv_s0)
        return torch.cat([coarse, _fold(medium), _fold(_fold(fine))], dim=-1)

    def _position_table(self, rows: int, columns: int) -> Tensor:
        if (rows, columns) not in self._positions:
            side = TRAINED_SIZE // _PATCH
            window = self._backbone.pos_embed_window
            table = functional.interpolate(self._backbone.pos_embed, (side, side), mode="bicubic")
            table = table + window.tile(side // window.shape[-2], side // window.shape[-1])
            corner = table[..., :rows, :columns].permute(0, 2, 3, 1).contiguous()
            self._positions = {(rows, columns): corner}
        return self._positions[rows, columns]


def _block(block: Any, hidden: Tensor) -> Tensor:
    """One Hiera block. The library's also projects the windows' padding, up to half of its work."""
    attention, window, stride = block.attn, block.window_size, block.query_stride
    normed = block.layer_norm1(hidden)
    if block.dim != block.dim_out:
        hidden = do_pool(block.proj(normed), stride)
    mixed = functional.linear(normed, attention.qkv.weight)
    if window:
        mixed, _ = window_partition(mixed, window)
    query, key, value = mixed.add_(attention.qkv.bias).chunk(3, dim=-1)
    query = do_pool(query, stride)
    heads = [
        part.flatten(1, 2).unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
        for part in (query, key, value)
    ]
    attended = functional.scaled_dot_product_attention(*heads).transpose(1, 2).reshape(query.shape)
    if window:
        side, size = query.shape[1], hidden.shape[1:3]
        padded = [length + -length % side for length in size]
        attended = window_unpartition(attended, side, padded, size)
    hidden = attention.proj(attended).add_(hidden)
    return block.mlp(block.layer_norm2(hidden)).add_(hidden)


def _pointwise(features: Tensor, first: Any, second: Any = None) -> Tensor:
    """Apply one 1 x 1 convolution, or two as a single product."""
    weight, bias = first.weight.flatten(1), first.bias
    if second is not None:
        outer = second.weight.flatten(1)
        weight, bias = outer @ weight, outer @ bias + second.bias
    return functional.linear(features, weight, bias)


def _fold(features: Tensor) -> Tensor:
    """Move each 2 x 2 block of cells into the channels of one."""
    return features.unflatten(1, (-1, 2)).unflatten(0, (-1, 2)).transpose(1, 2).flatten(2)
