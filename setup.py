"""An ament_python package that pip installs too."""

from pathlib import Path

from setuptools import find_packages, setup

NODES = [
    "flow",
    "encoder",
    "saliency",
    "global_segmentation",
    "prompted_segmentation",
    "particle_filter",
    "ddm",
    "head",
    "sim_head",
    "video",
    "player",
    "virtual_camera",
    "monitor",
    "recorder",
    "bag_recorder",
    "rviz",
]

setup(
    name="aicon_gaze",
    version="0.1.1",
    description="Makes a camera look around as a person does.",
    license="MIT",
    python_requires=">=3.10",
    packages=[*find_packages(include=["aicon_gaze*"]), "aicon_gaze.config", "aicon_gaze.rosbags"],
    package_dir={"aicon_gaze.config": "config", "aicon_gaze.rosbags": "rosbags"},
    package_data={"": ["*.yaml", "heads/*", "data/*", "demo/*", "py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/aicon_gaze"]),
        ("share/aicon_gaze", ["package.xml"]),
        ("share/aicon_gaze/launch", [str(path) for path in Path("launch").glob("*.launch.py")]),
    ],
    install_requires=[
        "av>=14.1,<19",  # 19 has no `metadata_errors`, which files with Latin-1 titles need
        "cryptography",
        "dask[distributed]",
        "huggingface-hub",
        "jinja2",
        "lz4",
        "matplotlib>=3.8",
        "mcap",
        "multimatch-gaze",
        "numba>=0.61",
        "numpy>=1.24",
        "opencv-contrib-python-headless>=4.8",
        "optuna>=4",
        "pandas>=2",
        "pillow>=10.1",
        "psutil",
        "pydantic>=2.7",
        "pyyaml",
        "remodnav",
        "rich",
        "rosbags>=0.11",
        "rosbags-image",
        "safetensors",
        "scipy>=1.10",
        "torch>=2.4",
        "typer>=0.15",
        "zstandard",
    ],
    extras_require={
        "ros": [
            "ros-rclpy[fastrtps]",
            "ros-diagnostic-msgs",
            "ros-geometry-msgs",
            "ros-rosgraph-msgs",
            "ros-sensor-msgs",
            "ros-std-srvs",
            "ros-trajectory-msgs",
        ],
        "sam": ["segment-anything"],
        # The settings that keep its viewer off the network are those of this release.
        "view": ["rerun-sdk~=0.47.0"],
        "dev": [
            "bids-validator-deno",
            "hypothesis",
            "import-linter",
            "mypy",
            "pytest",
            "pytest-xdist",
            "ruff",
            "transformers>=5",
            "types-PyYAML",
        ],
    },
    entry_points={
        "console_scripts": [
            "aicon-gaze = aicon_gaze.cli.main:main",
            *(f"{node}_node = aicon_gaze.ros.executables:{node}" for node in NODES),
        ]
    },
    zip_safe=False,
)
