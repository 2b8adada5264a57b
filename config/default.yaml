# Real time on two cores: SAM runs on key frames, and flow carries its masks in between.
# A preset lists only what differs from the defaults in docs/parameters.md, which are this one's.
