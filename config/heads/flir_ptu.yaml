# FLIR PTU-5, from ros-drivers/flir_ptu. The limits lie 0.05 rad inside its own, which its driver
# does not enforce by default. The unit has no camera: name yours.
command_type: JointState
command_topic: /ptu/cmd
joint_states_topic: /joint_states
joint_states_hz: 10
failed_reading: -1.0
image_topic: /camera/image_raw

pan_joint: ptu_pan
pan_sign: 1
pan_min: -3.05
pan_max: 3.05
tilt_joint: ptu_tilt
tilt_sign: 1
tilt_min: -1.36
tilt_max: 0.49
max_speed: 1.0
