"""Stand-ins for the TPU classes of TensorFlow, which work with or without it."""
