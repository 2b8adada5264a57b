"""All statistics of models and humans, as metrics.json holds them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from aicon_gaze.analysis.evaluation import categories, events, objects, resampling, timing
from aicon_gaze.analysis.evaluation.agreement import agreement_pct
from aicon_gaze.analysis.evaluation.multimatch import multimatch
from aicon_gaze.analysis.evaluation.reference import HumanReference, common_clips
from aicon_gaze.analysis.evaluation.scanpaths import Scanpaths

Figures = dict[str, Any]
# Recordings of one clip end a little apart, which is no reason to call either of them cut.
_SAME_END_MS = 500


@dataclass(frozen=True)
class Side:
    figures: Figures
    events: Mapping[str, pd.DataFrame]
    """The rows behind the figures: `whole`, `shared_stretch` and `like_for_like`."""


@dataclass(frozen=True)
class Evaluation:
    models: Mapping[str, Side]
    humans: Side | None
    """On the stretch that they share with the first model."""
    has_saccades: bool
    notes: list[str]


def describe(scanpaths: Scanpaths) -> Figures:
    """The statistics that need no other side."""
    return _alone(scanpaths).figures


def compare(models: Mapping[str, Scanpaths], humans: Scanpaths | None = None) -> Evaluation:
    """Everything, on the clips that all sides have."""
    sides = [*models.values(), *([humans] if humans else [])]
    clips = common_clips(*(side.clips for side in sides))
    notes = []
    if others := len({clip for side in sides for clip in side.clips}) - len(clips):
        notes.append(f"Clips compared: {len(clips)}. Left out, as one side lacks them: {others}.")
    if not all(side.has_objects for side in sides):
        notes.append(
            "Categories, first detections and dwell times need true object masks (--masks)."
        )
    has_saccades = all(side.has_saccades for side in sides)
    models = {name: model.only(set(clips)) for name, model in models.items()}
    if humans is None:
        return Evaluation({n: _alone(own) for n, own in models.items()}, None, has_saccades, notes)
    observers = _Observers(humans.only(set(clips)))
    compared = {name: observers.against(model) for name, model in models.items()}
    return Evaluation(compared, observers.side(), has_saccades, notes)


def _alone(scanpaths: Scanpaths) -> Side:
    alike = events.like_for_like(scanpaths.foveations, scanpaths.ends_ms())
    figures = _whole(scanpaths) | {"like_for_like": _with_spread(alike, scanpaths)}
    return Side(figures, {"whole": scanpaths.foveations, "like_for_like": alike})


def _timing(rows: pd.DataFrame, humans: pd.DataFrame | None = None) -> Figures:
    found = timing.measures(rows)
    return {
        **timing.timing_figures(found),
        **({} if humans is None else timing.distances(found, timing.measures(humans))),
        **timing.fits(found),
        "ior_curves_ms": timing.ior_curves(rows),
    }


def _intervals(rows: pd.DataFrame, of: Scanpaths, humans: pd.DataFrame | None = None) -> Figures:
    draws = resampling.clip_draws(len(of.clips))
    return {"ci95": resampling.timing_intervals(rows, sorted(of.clips), draws, humans)}


def _with_spread(rows: pd.DataFrame, of: Scanpaths, humans: pd.DataFrame | None = None) -> Figures:
    halves = resampling.timing_halves(rows)
    return _timing(rows, humans) | _intervals(rows, of, humans) | {"halves": halves}


def _whole(own: Scanpaths, humans: Scanpaths | None = None) -> Figures:
    """The paper's statistics, on uncut scanpaths."""
    rows, draws = own.foveations, resampling.clip_draws(len(own.clips))
    figures: Figures = {"n_clips": len(own.clips), "n_scanpaths": rows.path.nunique()}
    figures |= _with_spread(rows, own, humans.foveations if humans else None)
    figures["ior_aligned_ci95_ms"] = figures["ci95"]["ior_aligned_ms"]
    if own.has_objects:
        figures |= categories.category_figures(rows) | objects.first_detections(rows)
        if humans is None:  # between a model's seeds it is slow, and no floor for anything
            figures["halves"] |= objects.object_halves(rows)
        clip = pd.factorize(rows["clip"], sort=True)[0]
        for key, shares in categories.resampled_shares(rows, clip, draws).items():
            figures["ci95"][key] = {name: resampling.interval(s) for name, s in shares.items()}
    if humans:
        starts = (events.until_frame(side.foveations, categories.FRAMES) for side in (own, humans))
        for key, value in timing.distances(*map(timing.measures, starts)).items():
            figures[f"{key}_{categories.FRAMES}_frames"] = value
        if own.has_objects and humans.has_objects:
            figures |= objects.object_figures(rows, humans.foveations, draws)
    return figures


class _Observers:
    """The humans, prepared once for each stretch that a model shares with them."""

    def __init__(self, humans: Scanpaths) -> None:
        self._humans, self._ends_ms = humans, humans.ends_ms()
        self._stretches: list[tuple[HumanReference, Side]] = []

    def side(self) -> Side:
        first = self._stretches[0][1]
        rows = {"whole": self._humans.foveations, **first.events}
        return Side(_whole(self._humans) | first.figures, rows)

    def against(self, model: Scanpaths) -> Side:
        own_ends = model.ends_ms()
        reference, humans = self._on({n: min(end, own_ends[n]) for n, end in self._ends_ms.items()})
        rows = _views(model, reference.ends_ms)
        is_cut = any(abs(end - own_ends[n]) > _SAME_END_MS for n, end in self._ends_ms.items())
        views = {name: _timing(own, humans.events[name]) for name, own in rows.items()}
        for name in views if is_cut else ["like_for_like"]:
            views[name] |= _intervals(rows[name], model, humans.events[name])
        views["shared_stretch"] |= {"end_ms": reference.ends_ms, "is_cut": is_cut}
        alike, draws = views["like_for_like"], resampling.clip_draws(len(own_ends))
        nss = reference.nss(model)
        alike |= reference.agreement(nss)
        agreements = agreement_pct(nss, reference.human_nss, draws)
        alike["ci95"]["agreement_pct"] = resampling.interval(agreements)
        alike["multimatch"] = multimatch(model, self._humans, reference.ends_ms)
        if humans is not self._stretches[0][1]:
            views["humans_on_its_stretch"] = humans.figures
        return Side(_whole(model, self._humans) | views, {"whole": model.foveations, **rows})

    def _on(self, ends_ms: Mapping[str, float]) -> tuple[HumanReference, Side]:
        for reference, side in self._stretches:
            if all(abs(end - reference.ends_ms[clip]) < 1 for clip, end in ends_ms.items()):
                return reference, side
        reference, rows = HumanReference(self._humans, ends_ms), _views(self._humans, ends_ms)
        views = {name: _with_spread(own, self._humans) for name, own in rows.items()}
        views["like_for_like"] |= reference.figures()
        views["like_for_like"]["multimatch"] = multimatch(self._humans, self._humans, ends_ms)
        self._stretches.append((reference, Side(views, rows)))
        return self._stretches[-1]


def _views(scanpaths: Scanpaths, ends_ms: Mapping[str, float]) -> dict[str, pd.DataFrame]:
    return {
        "shared_stretch": events.until(scanpaths.foveations, ends_ms),
        "like_for_like": events.like_for_like(scanpaths.foveations, ends_ms),
    }
