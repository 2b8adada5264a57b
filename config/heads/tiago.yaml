# PAL TIAGo, from pal-robotics/tiago_robot. The limits are its soft ones.
command_type: JointTrajectory
command_topic: /head_controller/joint_trajectory
joint_states_topic: /joint_states
image_topic: /head_front_camera/rgb/image_raw  # the simulated robot's; check it on a real one

pan_joint: head_1_joint
pan_sign: 1
pan_min: -1.23
pan_max: 1.23
tilt_joint: head_2_joint
tilt_sign: 1
tilt_min: -0.97
tilt_max: 0.71
max_speed: 1.5  # half of what it can do: faster turns blur the picture
