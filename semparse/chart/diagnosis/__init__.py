"""Why a sentence did not parse: its fragments, the likeliest repair, and the features that clash."""

from semparse.chart.diagnosis.clashes import Clash
from semparse.chart.diagnosis.diagnoser import Diagnoser, Diagnosis
from semparse.chart.diagnosis.pieces import Fragment
from semparse.chart.diagnosis.repairs import Repair

__all__ = ["Clash", "Diagnoser", "Diagnosis", "Fragment", "Repair"]
