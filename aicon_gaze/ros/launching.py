"""A plan as a description for `ros2 launch`."""

from collections.abc import Callable
from typing import Any, TypeVar

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from aicon_gaze.ros.arguments import LiveArguments
from aicon_gaze.ros.plans import Process
from aicon_gaze.ros.restarts import Restarts
from launch import LaunchDescription  # type: ignore[attr-defined]

A = TypeVar("A", bound=LiveArguments)


def launch_description(kind: type[A], plan: Callable[[A], list[Process]]) -> Any:
    """Declare each field of `kind` as an argument."""

    def start(context: Any) -> list[Any]:
        values = {name: LaunchConfiguration(name).perform(context) for name in kind.model_fields}
        arguments = kind.checked(values, "bad launch argument")
        processes = plan(arguments)
        restarts = Restarts(processes)
        return [_node(process, arguments.namespace, restarts) for process in processes]

    declarations = [
        DeclareLaunchArgument(name, default_value=str(field.default), description=field.description)
        for name, field in kind.model_fields.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=start)])


def _node(process: Process, namespace: str, restarts: Restarts) -> Any:
    def on_exit(event: Any, context: Any) -> list[Any]:
        if context.is_shutdown:
            return []
        successor = restarts.after(process.node, event.returncode)
        return [_node(successor, namespace, restarts) if successor else Shutdown()]

    # Without its type, launch would read a text such as "1001" as a number.
    typed = {name: ParameterValue(v, value_type=type(v)) for name, v in process.parameters.items()}
    return Node(
        package="aicon_gaze",
        executable=f"{process.node}_node",
        name=process.node,
        namespace=namespace,
        parameters=[typed],
        remappings=list(process.remappings.items()),
        output="screen",
        on_exit=on_exit,
    )
