"""Playing against real time: the frame loop, its clock and rewind."""
