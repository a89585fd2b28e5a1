"""To go once `pragmatics.conversation.facts` imports from `evaluator`."""

from semparse.world.evaluator import as_term as as_term
