"""A node's main loop.

rclpy's executor rebuilds a wait set of every entity for each message, which at this graph's rates
costs more than the model does. Here one wait is followed by taking all that has arrived, in the
way of `rclpy.wait_for_message`. The executor is left with the services.
"""

from collections.abc import Callable
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation

from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.ros.node import GazeNode

_SERVICE_PERIOD_S = 0.1
_MOST_WAKING = 32


def spin(node: GazeNode, should_stop: Callable[[], bool]) -> None:
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    node.every(_SERVICE_PERIOD_S, lambda: executor.spin_once(timeout_sec=0))
    wait_set = rclpy_implementation.WaitSet(_MOST_WAKING, 1, 0, 0, 0, 0, node.context.handle)
    never = node.create_guard_condition(lambda: None)  # an empty wait set is an error
    while not (node.is_done or should_stop()):
        wait_set.clear_entities()
        wait_set.add_guard_condition(never.handle)
        for subscription in node.waking:
            wait_set.add_subscription(subscription.handle)
        wait_set.wait(nanoseconds(min(node.idle_s(), _SERVICE_PERIOD_S)))
        for subscription in node.subscriptions:
            _take_all(subscription)
        node.work()
        node.run_periodic()
    for subscription in node.subscriptions:
        _take_all(subscription)


def _take_all(subscription: Any) -> None:
    # The bound ends the loop even if messages come faster than they are taken.
    for _ in range(max(subscription.qos_profile.depth, 1)):
        taken = subscription.handle.take_message(subscription.msg_type, subscription.raw)
        if taken is None:
            return
        subscription.callback(taken[0])
