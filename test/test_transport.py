"""Fast DDS is set up for images, within the user's ROS settings, and leaves nothing behind."""

import fcntl
import os
from xml.etree import ElementTree

import pytest

from aicon_gaze.ros.shared_memory import free_dead_segments
from aicon_gaze.ros.transport import on_this_machine, own_data_port, transport_variables


@pytest.mark.parametrize(
    "environment",
    [
        {"FASTDDS_DEFAULT_PROFILES_FILE": "mine.xml"},
        {"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp"},
        {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": "robot"},
        {"ROS_AUTOMATIC_DISCOVERY_RANGE": "OFF"},
    ],
)
def test_a_users_own_transport_is_left_alone(environment):
    assert transport_variables(environment) == {}


def test_a_simulation_stays_on_loopback_whatever_the_user_set():
    environment = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "ROS_STATIC_PEERS": "robot"}
    profile = transport_variables(on_this_machine(environment))["FASTDDS_DEFAULT_PROFILES_FILE"]
    assert profile.endswith("loopback.xml")


@pytest.mark.parametrize("domain", [0, 101, 232])
def test_every_process_gets_a_port_of_its_domain_with_room_to_move_up(domain, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", str(domain))
    offsets, variable = set(), "FASTDDS_DEFAULT_PROFILES_FILE"
    monkeypatch.setenv(variable, "")  # to have it put back
    for pid in range(100):
        monkeypatch.setattr(os, "getpid", lambda pid=pid: pid)
        with own_data_port(transport_variables({})):
            offsets.add(int(ElementTree.parse(os.environ[variable]).find(".//{*}offsetd3").text))
    assert len(offsets) >= 25
    assert max(offsets) + 10 < min(250, 2**16 - 7400 - 250 * domain)


def test_the_last_domain_has_ports_for_every_peer_that_is_sought_on_loopback():
    profile = transport_variables(on_this_machine({}))["FASTDDS_DEFAULT_PROFILES_FILE"]
    peers = int(ElementTree.parse(profile).find(".//{*}maxInitialPeersRange").text)
    assert 7400 + 250 * 232 + 11 + 2 * (peers - 1) < 2**16


def test_only_segments_that_are_ours_and_dead_are_freed(tmp_path):
    ours = 17_564_192
    sizes = {
        "fastdds_dead": ours,
        "fastrtps_dead": ours,
        "fastdds_live": ours,
        "fastdds_x": 549_408,
    }
    for name, size in sizes.items():
        (tmp_path / f"{name}_el").touch()
        (tmp_path / name).touch()
        os.truncate(tmp_path / name, size)
    (tmp_path / "fastdds_starting_el").touch()
    before = set(tmp_path.iterdir())
    with (tmp_path / "fastdds_live_el").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        free_dead_segments(tmp_path)
    assert set(tmp_path.iterdir()) == {path for path in before if "dead" not in path.name}
