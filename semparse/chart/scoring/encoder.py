"""A pretrained encoder, such as MiniLM, as a source of features for the scorer's network. It is not fine-tuned."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from semparse.errors import SemparseError, require_extra

Encoder = Callable[[Sequence[str]], NDArray[np.float32]]
"""From tokens to an array [token, feature], with a last row of zeros for the root."""


@cache
def pretrained(name: str) -> Encoder:
    """From a folder or the model hub. Its weights must be safetensors, and none of its code is run."""
    require_extra(f"the encoder '{name}'", "neural", "torch", "transformers")
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    try:
        pieces = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True, trust_remote_code=False)
        model = transformers.AutoModel.from_pretrained(name, use_safetensors=True, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise SemparseError(f"cannot load the encoder '{name}': {str(error).splitlines()[0]}") from None

    def encode(tokens: Sequence[str]) -> NDArray[np.float32]:
        """The mean of each token's pieces, over the layers but the last, which serves the model's own task."""
        batch = pieces(list(tokens), is_split_into_words=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            layers = model(**batch, output_hidden_states=True).hidden_states
        states = torch.cat(layers[len(layers) // 3 : -1]).float().mean(0).numpy()
        owns = np.array([[word == at for word in batch.word_ids()] for at in range(len(tokens) + 1)], np.float32)
        return np.asarray(owns @ states / owns.sum(1, keepdims=True).clip(1), np.float32)

    return encode
