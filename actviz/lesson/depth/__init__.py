"""The Depth page: its state, the survey of layers and the detector."""
