"""The exceptions that the core's errors become."""


class TpuResolveError(RuntimeError):
    """A call failed. `code` is a canonical name, such as "NOT_FOUND" or "UNAVAILABLE"."""

    def __init__(self, message: str, code: str = "UNKNOWN") -> None:
        super().__init__(message)
        self.code = code


class InvalidArgumentError(TpuResolveError, ValueError):
    """An argument, a variable or a file is malformed."""
