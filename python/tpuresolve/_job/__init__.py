"""The life of a job: waiting for its TPU, starting it, and explaining its failure."""
