"""How fast a head finds the objects of generated worlds, beside three baselines.

Usage: python benchmarks/exploration.py [--worlds 8] [--set KEY=VALUE ...]
"""

import argparse
import itertools
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

from aicon_gaze.analysis.accuracy import OWN_ID_IOU
from aicon_gaze.core.arrays import resize_labels
from aicon_gaze.core.camera import direction_at
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.labels import labels_at_edge
from aicon_gaze.core.signals import Gaze
from aicon_gaze.graph.declaration import BOXES
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters, parse_assignments
from aicon_gaze.graph.runner import Runner
from aicon_gaze.graph.threads import keep_libraries_single_threaded
from aicon_gaze.head.closed_loop import ClosedLoop
from aicon_gaze.head.profile import load_profile
from aicon_gaze.head.simulated import FRAME_RATE_HZ, SimulatedHead
from aicon_gaze.head.worlds.gallery import Gallery

FOVEA_PX = 5  # half a degree
FOVEATION_FRAMES = 3
LOOK_S = 0.3  # of the baselines, counted from when the target is in view
ZONE_DEG = (85, 22)  # the baselines are told where the objects can be
INHIBITION_SIGMA_DEG, INHIBITION_S = 7, 30
VISIT_FRAMES = 10
PATIENCE_S = 120


def model(loop, parameters, seed):
    for (signals,) in Lockstep(parameters, Options(seed=seed)).run(loop.frames(PATIENCE_S)):
        yield signals


def looks(loop, choose):
    """Hold each direction that `choose(frame)` gives for one look."""
    direction, due_s = np.array([0.0, 0.0, 1.0]), LOOK_S
    for frame in loop.frames(PATIENCE_S):
        now_s, choice = seconds(frame.stamp_ns), choose(frame)
        if now_s >= due_s:
            direction, due_s = choice(), now_s + LOOK_S
        ray = frame.rotation.T @ direction
        if not frame.camera.contains(frame.camera.pixel(ray)):
            due_s = now_s + LOOK_S
        yield {"frame": frame, "gaze": Gaze(frame.stamp_ns, ray)}


def random_looks(loop, parameters, seed):
    rng = np.random.default_rng(seed)
    return looks(
        loop, lambda _: lambda: direction_at(*np.radians(rng.uniform(-1, 1, 2) * ZONE_DEG))
    )


def sweep(loop, parameters, seed):
    columns = np.arange(-ZONE_DEG[0], ZONE_DEG[0] + 1, 10)
    rows = enumerate([0, -8, 8, -16, 16, -4, 4, -12, 12, -20, 20])
    path = itertools.cycle([(x, y) for row, y in rows for x in columns[:: (-1) ** row]])
    return looks(loop, lambda _: lambda: direction_at(*np.radians(next(path))))


def saliency_peak(loop, parameters, seed):
    runners = [Runner(BOXES[name], parameters, seed) for name in ("flow", "encoder", "saliency")]
    visited = []

    def choose(frame):
        signals = {"frame": frame}
        for runner in runners:
            for name in runner.box.reads:
                if name in signals:
                    runner.receive(name, signals[name])
            signals |= runner.step()

        def peak():
            grid, now_s = signals["flow"].grid, seconds(frame.stamp_ns)
            directions = grid.ray(grid.lattice()[::2, ::2]) @ frame.rotation.T
            value = signals["saliency"].values[::2, ::2] + 1e-4
            for then_s, place in visited:
                near = np.exp((directions @ place - 1) / np.radians(INHIBITION_SIGMA_DEG) ** 2)
                value *= 1 - np.minimum(3 * near * np.exp((then_s - now_s) / INHIBITION_S), 0.999)
            visited.append((now_s, directions.reshape(-1, 3)[value.argmax()]))
            return visited[-1][1]

        return peak

    return looks(loop, choose)


POLICIES = {policy.__name__: policy for policy in (model, saliency_peak, sweep, random_looks)}


class IdentityScore:
    """Follows the ID that covers each true object, while that object is wholly in view."""

    def __init__(self):
        self.visits = {}  # object: the IDs of each visit, frame by frame, 0 where it has none
        self._gone = set()

    def add(self, masks, objects):
        truth = resize_labels(masks, objects.shape[::-1])
        visible = set(np.unique(truth).tolist()) - {0}
        cut = set(labels_at_edge(truth).tolist())
        self._gone |= self.visits.keys() - visible
        for label in visible - cut:
            if label in self._gone or label not in self.visits:
                self._gone.discard(label)
                self.visits.setdefault(label, []).append([])
            mask = truth == label
            covering = np.bincount(objects[mask]).argmax()
            own = objects == covering
            is_own = (own & mask).sum() >= OWN_ID_IOU * (own | mask).sum()
            self.visits[label][-1].append(covering * is_own)

    def figures(self):
        changes = frames = returns = kept = 0
        for visits in self.visits.values():
            named = [list(filter(None, visit)) for visit in visits]
            changes += sum(a != b for visit in named for a, b in itertools.pairwise(visit))
            frames += sum(map(len, named))
            long = [visit for visit in named if len(visit) >= VISIT_FRAMES]
            for before, after in itertools.pairwise(long):
                returns += 1
                kept += commonest(before[-VISIT_FRAMES:]) == commonest(after[:FRAME_RATE_HZ])
        return {"changes": changes, "frames": frames, "returns": returns, "kept": kept}


def commonest(ids):
    return Counter(ids).most_common(1)[0][0]


def trial(policy, seed, duration_s, overrides, moving):
    profile, world = load_profile("tiago"), Gallery(seed, moving)
    parameters = load_parameters("head", profile.model_settings(is_commanded=True) | overrides)
    loop = ClosedLoop(SimulatedHead(profile, world, fov_deg=60))
    identities, frames_on, on_any, found_s = IdentityScore(), Counter(), [], np.inf
    for index, signals in enumerate(POLICIES[policy](loop, parameters, seed)):
        keep_libraries_single_threaded()
        loop.follow(signals["gaze"])
        camera, masks = signals["frame"].camera, loop.sight.masks
        pixel = camera.pixel(signals["gaze"].ray)
        fovea = masks[:0]
        if camera.contains(pixel):
            row, column = camera.cell(pixel)
            fovea = masks[max(row - FOVEA_PX, 0) : row + FOVEA_PX + 1, max(column - FOVEA_PX, 0) :]
            fovea = fovea[:, : 2 * FOVEA_PX + 1]
        on_any.append(fovea.any())
        if fovea.any():
            frames_on[commonest(fovea[fovea > 0].tolist())] += 1
        if sum(n >= FOVEATION_FRAMES for n in frames_on.values()) >= 0.9 * len(world.names):
            found_s = min(found_s, index / FRAME_RATE_HZ)
            if index >= duration_s * FRAME_RATE_HZ:
                break
        if "objects" in signals:
            identities.add(masks, signals["objects"].values)
    on_objects = np.mean(on_any[: round(duration_s * FRAME_RATE_HZ)])
    result = {"policy": policy, "world": seed, "found_s": found_s, "on_objects": on_objects}
    return result | identities.figures()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=8)
    parser.add_argument("--first-world", type=int, default=100)
    parser.add_argument("--duration", type=float, default=25)
    parser.add_argument("--policies", nargs="+", default=list(POLICIES), choices=POLICIES)
    parser.add_argument("--still", action="store_true", help="nothing in the world moves")
    parser.add_argument("--set", action="append", default=[])
    arguments = parser.parse_args()
    seeds = range(arguments.first_world, arguments.first_world + arguments.worlds)
    common = arguments.duration, parse_assignments(arguments.set), not arguments.still
    with ProcessPoolExecutor() as pool:
        jobs = [pool.submit(trial, p, seed, *common) for p in arguments.policies for seed in seeds]
        trials = pd.DataFrame(job.result() for job in jobs)
    print(trials.round(2).to_string(index=False), end="\n\n")
    groups = trials.groupby("policy", sort=False)
    totals = groups[["changes", "frames", "returns", "kept"]].sum()
    summary = {
        "median s to 90%": groups.found_s.median(),
        "% on objects": 100 * groups.on_objects.mean(),
        "ID changes, % of frames": 100 * totals.changes / totals.frames,
        "returns": totals.returns,
        "% with the old ID": 100 * totals.kept / totals.returns,
    }
    print(pd.DataFrame(summary).round(1).to_string())


if __name__ == "__main__":
    main()
