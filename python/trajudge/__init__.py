"""Judges robot trajectories, and says why."""

from ._core import version as __version__
from .episodes import Ban, Episode, Oscillation, OscillationCritic, find_episodes, oscillation
from .errors import Error, InputWarning
from .extensions import Check, Metric, Points, Samples
from .files import (
    Cycle,
    Lanelet,
    Topic,
    read_centerline,
    read_cycles,
    read_lanelets,
    read_parameters,
    read_table,
    read_topics,
)
from .ranker import Ranker, Validator, demo, rank
from .ranking import Margin, RankedLog, Ranking
from .scene import Area, CycleInputs, Object, RiskLevel
from .validation import Finding, Validation

__all__ = [
    "Area",
    "Ban",
    "Check",
    "Cycle",
    "CycleInputs",
    "Episode",
    "Error",
    "Finding",
    "InputWarning",
    "Lanelet",
    "Margin",
    "Metric",
    "Object",
    "Oscillation",
    "OscillationCritic",
    "Points",
    "RankedLog",
    "Ranker",
    "Ranking",
    "RiskLevel",
    "Samples",
    "Topic",
    "Validation",
    "Validator",
    "__version__",
    "demo",
    "find_episodes",
    "oscillation",
    "rank",
    "read_centerline",
    "read_cycles",
    "read_lanelets",
    "read_parameters",
    "read_table",
    "read_topics",
]
