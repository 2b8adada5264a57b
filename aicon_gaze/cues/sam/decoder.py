"""SAM 2.1's mask decoder, for single points.

A prompt has 8 tokens and a picture hundreds of cells. Each attention between the two therefore
multiplies its projections into the tokens, and never projects the cells.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from aicon_gaze.cues.sam import CELL, COARSE_CHANNELS, TRAINED_SIZE
from aicon_gaze.cues.sam.layers import Layers

_HEADS = 8
_QUALITY_TOKEN = 1
_FIRST_MASK_TOKEN = 2
_READINGS = (1, 2, 3)  # reading 0 is meant for prompts with several points


class Decoder:
    def __init__(self, model: Layers) -> None:
        self._prompts = model.prompt_encoder
        self._decoder = decoder = model.mask_decoder
        # With few tokens, products are faster this way round.
        for layer in decoder.transformer.layers:
            for linear in (*vars(layer.self_attn).values(), *vars(layer.mlp).values()):
                linear.weight = linear.weight.T.contiguous().T
        self._enlargers = [
            (conv.weight.permute(2, 3, 1, 0).flatten(0, 2).contiguous(), conv.bias.repeat(4))
            for conv in (decoder.upscale_conv1, decoder.upscale_conv2)
        ]
        centres = (
            torch.arange(TRAINED_SIZE // CELL, device=decoder.iou_token.weight.device) + 0.5
        ) * CELL
        lattice = torch.stack(torch.meshgrid(centres, centres, indexing="xy"), dim=-1)
        self._positions = self._encode_places(lattice)

    def __call__(self, features: Tensor, points_px: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits (points, 3, height / 4, width / 4) and each mask's quality."""
        rows, columns, _ = features.shape
        features = features.to(self._positions)
        coarse, medium, fine = features.flatten(0, 1).tensor_split(
            (COARSE_CHANNELS, 2 * COARSE_CHANNELS), dim=-1
        )
        tokens, cells = self._transform(
            self._tokens(points_px),
            coarse[None] + self._prompts.no_mask_embed.weight,
            self._positions[:rows, :columns].flatten(0, 1),
        )
        decoder, norm = self._decoder, self._decoder.upscale_layer_norm
        detail = functional.linear(cells, *self._enlargers[0]).add_(medium).unflatten(-1, (4, -1))
        detail = norm.norm(detail, eps=1e-6)
        detail = functional.linear(functional.gelu(detail), *self._enlargers[1]).flatten(2)
        detail = functional.gelu(detail.add_(fine)).view(len(points_px), rows * columns * 16, -1)
        filters = [
            decoder.output_hypernetworks_mlps[reading].perceptron(
                tokens[:, _FIRST_MASK_TOKEN + reading]
            )
            for reading in _READINGS
        ]
        logits = torch.stack(filters, dim=1) @ detail.mT
        logits = logits.view(-1, rows, columns, 2, 2, 2, 2).permute(0, 1, 3, 5, 2, 4, 6)
        quality = decoder.iou_prediction_head.perceptron(tokens[:, _QUALITY_TOKEN]).sigmoid()[
            :, list(_READINGS)
        ]
        return logits.reshape(-1, len(_READINGS), 4 * rows, 4 * columns), quality

    def _encode_places(self, places_px: Tensor) -> Tensor:
        frequencies = self._prompts.shared_embedding.positional_embedding
        phases = 2 * math.pi * (2 * places_px / TRAINED_SIZE - 1) @ frequencies.float()
        return torch.cat([phases.sin(), phases.cos()], dim=-1).to(frequencies)

    def _tokens(self, points_px: Tensor) -> Tensor:
        prompts, decoder = self._prompts, self._decoder
        clicks = self._encode_places(points_px[:, None])
        clicks = clicks + prompts.point_embed.weight[1]
        outputs = torch.cat(
            [decoder.obj_score_token.weight, decoder.iou_token.weight, decoder.mask_tokens.weight]
        )
        padding = prompts.not_a_point_embed.weight.expand_as(clicks)
        return torch.cat([outputs.expand(len(clicks), -1, -1), clicks, padding], dim=1)

    def _transform(self, prompt: Tensor, cells: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
        """The two-way transformer."""
        transformer, tokens = self._decoder.transformer, prompt
        for index, layer in enumerate(transformer.layers):
            if index == 0:
                tokens = _among_tokens(layer.self_attn, tokens, tokens)
            else:
                tokens = tokens + _among_tokens(layer.self_attn, tokens + prompt, tokens)
            tokens = layer.layer_norm1.norm(tokens)
            placed = cells + positions
            read = _read_cells(layer.cross_attn_token_to_image, tokens + prompt, placed, cells)
            tokens = layer.layer_norm2.norm(tokens + read)
            tokens = layer.layer_norm3.norm(tokens + layer.mlp.perceptron(tokens))
            read = _read_tokens(layer.cross_attn_image_to_token, placed, tokens + prompt, tokens)
            cells = layer.layer_norm4.norm(read.add_(cells))
        final = transformer.final_attn_token_to_image
        read = _read_cells(final, tokens + prompt, cells + positions, cells)
        return transformer.layer_norm_final_attn.norm(tokens + read), cells


def _heads(values: Tensor, dim: int = -1) -> Tensor:
    return values.unflatten(dim, (_HEADS, -1))


def _scaled(heads: Tensor) -> Tensor:
    return heads / math.sqrt(heads.shape[-1])


def _among_tokens(attention: Layers, keys: Tensor, values: Tensor) -> Tensor:
    inputs = (attention.q_proj, keys), (attention.k_proj, keys), (attention.v_proj, values)
    query, key, value = [_heads(layer.linear(tokens)).transpose(1, 2) for layer, tokens in inputs]
    read = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2)
    return attention.o_proj.linear(read.flatten(2))


def _read_cells(attention: Layers, tokens: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    queries = _scaled(_heads(attention.q_proj.linear(tokens)))
    # The keys' bias shifts all scores of a query alike, so the softmax drops it.
    probes = torch.einsum("pthd,hdc->pthc", queries, _heads(attention.k_proj.weight, 0))
    weights = (probes.flatten(1, 2) @ keys.mT).softmax(-1)
    pooled = (weights @ values).view(probes.shape)
    read = torch.einsum("pthc,hdc->pthd", pooled, _heads(attention.v_proj.weight, 0))
    return attention.o_proj.linear(read.flatten(2) + attention.v_proj.bias)


def _read_tokens(attention: Layers, cells: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    keys = _scaled(_heads(attention.k_proj.linear(keys)))
    probes = torch.einsum("pthd,hdc->pthc", keys, _heads(attention.q_proj.weight, 0))
    offsets = (keys * _heads(attention.q_proj.bias)).sum(-1, keepdim=True)
    scores = (probes.flatten(1, 2) @ cells.mT).unflatten(1, keys.shape[1:3]) + offsets
    outputs = torch.einsum(
        "pthd,chd->pthc",
        _heads(attention.v_proj.linear(values)),
        _heads(attention.o_proj.weight),
    )
    weights = scores.softmax(1).flatten(1, 2)
    return (weights.mT @ outputs.flatten(1, 2)).add_(attention.o_proj.bias)
