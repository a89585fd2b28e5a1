"""A conversation with a common ground. docs/talk.md describes it."""

from pragmatics.conversation.conversation import Conversation
from pragmatics.conversation.turns import ConversationTurn, Flag

__all__ = ["Conversation", "ConversationTurn", "Flag"]
