class FacetError(Exception):
    """A frame or a call failed. `code` names the gRPC status, such as "INVALID_ARGUMENT" or "UNAVAILABLE"."""

    def __init__(self, message: str, code: str = "UNKNOWN") -> None:
        super().__init__(message)
        self.code = code


class FrameDropped(FacetError):
    """A sound frame was superseded by a newer one (code "ABORTED") or missed its deadline ("DEADLINE_EXCEEDED")."""
