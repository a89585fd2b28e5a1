"""From derivations to readings: composition, quantifier scope, and the interface of pragmatic layers."""

from semparse.semantics.contribution import Contribution, Resolution
from semparse.semantics.form import LogicalForm
from semparse.semantics.interpreter import Interpreter
from semparse.semantics.reading import Annotation, Context, Layer, Reading, asserted
from semparse.semantics.triggers import phrases, quantifier_phrase, trigger_words

__all__ = [
    "Annotation",
    "Context",
    "Contribution",
    "Interpreter",
    "Layer",
    "LogicalForm",
    "Reading",
    "Resolution",
    "asserted",
    "phrases",
    "quantifier_phrase",
    "trigger_words",
]
