"""The objects that a game's state is made of: what each holds, where it is, and its past."""
