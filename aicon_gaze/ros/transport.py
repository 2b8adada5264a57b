"""Setting up Fast DDS for images, where the user has not set it up.

Its default shared memory is smaller than one flow field. Fragments are then lost, and resent
seconds later. And under ROS's `LOCALHOST` range it still listens on every interface.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

_PROFILES = Path(__file__).parent / "data"
_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
_DATA_PORT_OFFSETS = range(75, 235, 2)
"""Within the domain's 250 ports, and above those of its first 32 processes."""
_LAST_DOMAINS_OFFSETS = range(75, 125, 2)
"""Its ports end at 65535, which is offset 135."""
_USER_SETTINGS = (
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "FASTDDS_BUILTIN_TRANSPORTS",
    "ROS_DISCOVERY_SERVER",
    "ROS_STATIC_PEERS",
)


def on_this_machine(environment: Mapping[str, str]) -> dict[str, str]:
    """`environment`, with whatever would take ROS beyond this machine replaced."""
    kept = {name: value for name, value in environment.items() if name not in _USER_SETTINGS}
    if environment.get("ROS_DISTRO") == "humble":
        return kept | {"ROS_LOCALHOST_ONLY": "1"}
    return kept | {_RANGE: "LOCALHOST"}


def transport_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """What a node adds to its environment before it starts ROS. The range asked for is kept."""
    is_fast_dds = "fastrtps" in (environment.get("RMW_IMPLEMENTATION") or "fastrtps")
    is_set_up = any(map(environment.get, _USER_SETTINGS)) or any(Path().glob("DEFAULT_FAST*.xml"))
    if is_set_up or not is_fast_dds or environment.get(_RANGE) == "OFF":
        return {}
    is_local = (
        environment.get(_RANGE) == "LOCALHOST" or environment.get("ROS_LOCALHOST_ONLY") == "1"
    )
    # The variable changed its name with Fast DDS 3, in Kilted.
    is_old = environment.get("ROS_DISTRO") in ("humble", "iron", "jazzy")
    variable = "FASTRTPS_DEFAULT_PROFILES_FILE" if is_old else "FASTDDS_DEFAULT_PROFILES_FILE"
    if not is_local:
        return {variable: str(_PROFILES / "fastdds_network.xml")}
    # Left on, ROS's own settings would add their transports to the profile's.
    loopback = str(_PROFILES / "fastdds_loopback.xml")
    return {variable: loopback, _RANGE: "SYSTEM_DEFAULT", "ROS_LOCALHOST_ONLY": "0"}


@contextmanager
def own_data_port(variables: Mapping[str, str]) -> Iterator[None]:
    """Give a node made in this block the profile in `variables`, with a port that suits its PID.

    A process that is killed at the wrong moment leaves its shared-memory port looking healthy, and
    its peers go on writing to the old one. A successor with the same port number is then deaf.
    """
    offsets = _LAST_DOMAINS_OFFSETS if os.getenv("ROS_DOMAIN_ID") == "232" else _DATA_PORT_OFFSETS
    ports = f"<rtps><port><offsetd3>{offsets[os.getpid() % len(offsets)]}</offsetd3></port>"
    with NamedTemporaryFile("w", prefix="aicon_gaze-", suffix=".xml") as copy:
        for name in variables.keys() & _USER_SETTINGS:
            copy.write(Path(variables[name]).read_text().replace("<rtps>", ports))
            copy.flush()
            os.environ[name] = copy.name
        yield
