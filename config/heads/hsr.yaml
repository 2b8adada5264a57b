# Toyota HSR-B, from hsr-project/hsrb_common and hsrb_robot. The limits lie 0.05 rad inside its own.
command_type: JointTrajectory
command_topic: /head_trajectory_controller/joint_trajectory
joint_states_topic: /joint_states
image_topic: /head_rgbd_sensor/rgb/image_rect_color
tilt_first: true

pan_joint: head_pan_joint
pan_sign: 1
pan_min: -3.79
pan_max: 1.70
tilt_joint: head_tilt_joint
tilt_sign: 1
tilt_min: -1.52
tilt_max: 0.47
max_speed: 1.0
