"""The simulated worlds turn as a real one does, and their masks tell the truth."""

from functools import cache

import cv2
import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.transform import Rotation

from aicon_gaze.core.camera import Camera, angle_deg
from aicon_gaze.head.worlds.gallery import DATA, Gallery
from aicon_gaze.head.worlds.panels import Panel, Texture
from aicon_gaze.head.worlds.panorama import Panorama

CAMERA = Camera.describe((640, 480), fov_deg=60)
SMALL = CAMERA.resized((160, 120))
MOVERS = {"shuttle", "red_globe", "star_ball", "gold_coin"}
gallery = cache(Gallery)


def pose(pan=0, tilt=0, roll=0):
    """Right and up are positive."""
    return Rotation.from_euler("YXZ", [pan, tilt, roll], degrees=True).as_matrix()


def areas(world, time_s):
    """Each object's visible pixels, over three views that lie side by side."""
    masks = np.array([world.render(SMALL, pose(pan), time_s).masks for pan in (-60, 0, 60)])
    return np.bincount(masks.ravel(), minlength=len(world.names) + 1)[1:]


@cache
def compass():
    """A panorama whose colour at each direction is that direction."""
    azimuth, dip = np.meshgrid(
        np.radians(np.arange(-179.75, 180, 0.5)), np.radians(np.arange(-89.75, 90, 0.5))
    )
    rays = np.dstack([np.cos(dip) * np.sin(azimuth), np.sin(dip), np.cos(dip) * np.cos(azimuth)])
    return np.round(127.5 + 127.5 * rays).astype(np.uint8)


@pytest.mark.parametrize("start", [(0, 0, 0), (-55, -8, 20), (178, 5, 0), (30, -85, 0), (0, 88, 0)])
def test_turning_moves_everything_by_the_homography(start):
    first = pose(*start)
    second = first @ pose(6.3, -3.1, 4)
    before, after = (gallery().render(CAMERA, rotation, 2.0) for rotation in (first, second))
    homography = CAMERA.matrix @ second.T @ first @ np.linalg.inv(CAMERA.matrix)
    inner = np.s_[100:-100, 120:-120]
    expected = cv2.warpPerspective(before.pixels, homography, CAMERA.size)[inner]
    assert cv2.absdiff(expected, after.pixels[inner]).mean() < 1
    masks = cv2.warpPerspective(before.masks, homography, CAMERA.size, flags=cv2.INTER_NEAREST)
    assert (masks == after.masks)[inner].mean() > 0.995


@pytest.mark.parametrize("seed", range(4))
def test_every_object_is_within_reach_and_none_stays_hidden(seed):
    seen = np.array([areas(gallery(seed), time_s) for time_s in range(0, 30, 2)])
    assert seen.shape[1] == 12
    assert (seen.max(axis=0) > 120).all()
    assert (np.median(seen, axis=0) > 0.6 * seen.max(axis=0)).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_rest_pose_shows_several_objects(seed):
    assert len(np.unique(gallery(seed).render(SMALL, pose(), 0).masks)) - 1 >= 3


def test_a_seed_decides_the_arrangement():
    first, again, other = (
        world.render(SMALL, pose(), 1) for world in (gallery(1), Gallery(1), gallery(2))
    )
    assert np.array_equal(first.pixels, again.pixels)
    assert (first.masks != other.masks).mean() > 0.03


def test_four_objects_move_at_a_pace_that_eyes_can_follow():
    world, speeds = gallery(), {}
    for pan in -58, 0, 58:
        for time_s in range(0, 28, 2):
            pair = [world.render(SMALL, pose(pan, -2), time_s + late).masks for late in (0, 0.25)]
            for label in np.intersect1d(*pair)[1:]:
                rays = [SMALL.ray(ndimage.center_of_mass(m == label)[::-1]) for m in pair]
                speeds.setdefault(world.names[label - 1], []).append(angle_deg(*rays) / 0.25)
    assert {name for name in speeds if 3 < np.median(speeds[name]) < 10} == MOVERS


def test_movers_pass_in_front_of_still_objects():
    seen = np.array([areas(gallery(), time_s) for time_s in range(30)])
    is_still = [name not in MOVERS for name in gallery().names]
    assert (seen.min(axis=0) < 0.85 * seen.max(axis=0))[is_still].sum() >= 3


def test_a_still_world_is_still():
    world = Gallery(moving=False)
    early, late = (world.render(SMALL, pose(), time_s) for time_s in (0, 7.3))
    assert np.array_equal(early.pixels, late.pixels)
    assert np.array_equal(early.masks, late.masks)


def test_masks_match_what_is_drawn():
    world = gallery()
    early, late = (world.render(CAMERA, pose(0, 5), time_s) for time_s in (0, 3))
    changed = cv2.absdiff(early.pixels, late.pixels).max(axis=2) > 8
    label = world.names.index("shuttle") + 1
    shuttle = (early.masks == label) | (late.masks == label)
    assert changed[shuttle].mean() > 0.9
    above_the_floor = np.s_[:300]
    assert not (changed & ~ndimage.binary_dilation(shuttle, iterations=4))[above_the_floor].any()


@pytest.mark.parametrize("view", [(180, 0, 0), (120, 90, 0), (-100, -90, 45), (150, 40, 170)])
def test_the_hall_has_fine_texture_and_no_holes(view):
    sight = gallery().render(CAMERA, pose(*view), 0)
    grey = cv2.cvtColor(sight.pixels, cv2.COLOR_RGB2GRAY)
    assert grey.min() > 40
    assert grey.reshape(15, 32, 20, 32).std(axis=(1, 3)).min() > 1
    assert not sight.masks.any()


def test_a_panel_that_reaches_behind_the_camera_leaves_no_mirror_image():
    white = Texture(np.full((64, 64, 4), 255, np.uint8))
    floor = Panel(white, np.array([0, 1.0, 1]), np.array([20.0, 0, 0]), np.array([0, 0, 20.0]), 1)
    pixels, masks = np.zeros((120, 160, 3), np.uint8), np.zeros((120, 160), np.uint8)
    floor.draw(pixels, masks, SMALL, pose())
    assert masks[90:].all()
    assert not pixels[:60].any()


@pytest.mark.parametrize(
    "view", [(0, 0, 0), (90, 20, 30), (180, 0, 0), (-170, -50, 0), (40, 90, 0), (0, -80, 100)]
)
def test_a_panorama_shows_each_direction_across_its_seam_and_poles(view):
    camera = Camera(333, 251, 300, 280, 160, 130)
    sight = Panorama(lambda _: compass()).render(camera, pose(*view), 0)
    rays = camera.ray(camera.lattice()) @ pose(*view).T
    assert np.abs(sight.pixels - (127.5 + 127.5 * rays)).max() < 1.6
    assert sight.masks is None


@pytest.mark.parametrize("tilt", [0, 90])
def test_a_fine_panorama_does_not_alias(tilt):
    stripes = np.zeros((1500, 3000, 3), np.uint8)
    stripes[:, ::2] = 200
    pixels = Panorama(lambda _: stripes).render(SMALL, pose(10, tilt), 0).pixels
    assert np.abs(pixels - 100.0).max() < 10


def test_a_panorama_follows_its_film():
    frames = [np.full((32, 64, 3), value, np.uint8) for value in (10, 200)]
    world = Panorama(lambda time_s: frames[int(time_s)])
    assert [world.render(SMALL, pose(), t).pixels.mean() for t in (0, 0.5, 1)] == [10, 10, 200]


def test_the_data_is_small_and_credited():
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 1_500_000
    assert {path.stem for path in DATA.glob("*.webp")} == set(Gallery.names)
    credits = (DATA / "CREDITS.md").read_text(encoding="utf-8")
    assert all(f"`{name}`" in credits for name in Gallery.names)
