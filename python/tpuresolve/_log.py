"""The package's logger."""


def warn(message: str, *, with_traceback: bool = False) -> None:
    """Logs a warning. Most programs never get one, and need not pay for importing `logging`."""
    import logging

    logging.getLogger("tpuresolve").warning("%s", message, exc_info=with_traceback)
