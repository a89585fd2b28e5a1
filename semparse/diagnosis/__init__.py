"""Why a sentence did not parse."""

from semparse.diagnosis.pieces import describe_failure

__all__ = ["describe_failure"]
