"""The live graph: ROS 2 nodes, their messages and the processes that run them."""
