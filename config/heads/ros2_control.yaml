# A home-made head: two servos on a forward position controller, and a USB camera.
# Copy this file, change it, and start with head:=/path/to/your_head.yaml. Angles are in radians.

# That controller passes values straight to the servos, so moves are sent as a ramp of small steps.
command_type: Float64MultiArray
command_topic: /forward_position_controller/commands
# The message has no names. Set this if the controller's `joints` list has the tilt first.
tilt_first: false

joint_states_topic: /joint_states
# camera_info is read from beside it. Without a calibration, pass fov_deg:=...
image_topic: /image_raw
# The clockwise turn that makes the picture upright: 0, 90, 180 or 270.
image_rotation_deg: 0

pan_joint: pan
# 1 if a rising value turns the camera to its own left, else -1.
pan_sign: 1
# At 0 and 0 the camera should look ahead and level. Keep the limits inside the mechanical ones.
pan_min: -1.2
pan_max: 1.2

tilt_joint: tilt
# 1 if a rising value turns the camera up, else -1. A joint about the URDF's +y axis turns down.
tilt_sign: -1
tilt_min: -0.6
tilt_max: 0.6

# In rad/s, for each joint.
max_speed: 1.0
# The head rests while the gaze is this close to where it points.
dead_band_deg: 6
