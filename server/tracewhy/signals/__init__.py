"""From a `Case` to observations. No signal reads another's, so the order of these lists changes nothing."""

from __future__ import annotations

from tracewhy.signals import (
    call_graph,
    coverage,
    experiment,
    history,
    mentions,
    missing_names,
    size_and_place,
    stack,
    values,
    words,
    wrong_values,
)
from tracewhy.signals.signal import Describer, Finder

_MODULES = (
    stack,
    values,
    wrong_values,
    missing_names,
    call_graph,
    mentions,
    words,
    coverage,
    experiment,
    history,
    size_and_place,
)
FINDERS: list[Finder] = [finder for module in _MODULES for finder in getattr(module, "FINDERS", ())]
DESCRIBERS: list[Describer] = [describer for module in _MODULES for describer in getattr(module, "DESCRIBERS", ())]
