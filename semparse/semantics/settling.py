from semparse.semantics.lets import displayed, without_lets

__all__ = ["displayed", "settled"]
settled = without_lets
