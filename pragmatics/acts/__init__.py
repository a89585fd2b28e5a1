"""Speech acts: what a speaker does with a sentence, by the conventions that its grammar declares."""

from pragmatics.acts.conventions import Conventions, conventions_of
from pragmatics.acts.layer import rewritten, speech_act, spoken, value_in

__all__ = ["Conventions", "conventions_of", "rewritten", "speech_act", "spoken", "value_in"]
