"""Why a sentence did not parse, and what the parser did with one."""

from semparse.diagnosis.clashes import Clash
from semparse.diagnosis.diagnoser import Diagnoser, Diagnosis
from semparse.diagnosis.pieces import Piece
from semparse.diagnosis.repairs import Repair
from semparse.diagnosis.tracing import Trace, trace

__all__ = ["Clash", "Diagnoser", "Diagnosis", "Piece", "Repair", "Trace", "trace"]
