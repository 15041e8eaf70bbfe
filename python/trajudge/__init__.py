"""Judges robot trajectories, and says why."""

from ._core import version as __version__
from .driving import Drive, drive
from .episodes import Ban, Episode, Oscillation, OscillationCritic, find_episodes, oscillation
from .errors import Error, InputWarning
from .evaluation import ape, drift, nees, rpe
from .extensions import Check, Critic, Metric, Points, Rollouts, Samples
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
from .inspection import Inspection, Remark, inspect
from .maps import Map, read_map
from .planning import Plan, Planner, plan
from .pose_errors import Drift, Nees, PoseErrors
from .poses import Poses, read_poses
from .ranker import Ranker, Validator, demo, rank
from .ranking import Margin, RankedLog, Ranking
from .scene import Area, CycleInputs, Object, RiskLevel
from .simulation import Simulation, simulate
from .smoothed import Contact, Glitch, Roughness, Smoothed, SmoothedFile
from .smoothing import StreamingSmoother, roughness, smooth, smooth_file
from .smoothness import SmoothnessTask, TrajectorySmoothnessTask
from .trajectories import SavedResults, Trajectories, res, traj
from .tuning import Comparison, Tuning, compare, tune
from .validation import Finding, Validation

__all__ = [
    "Area",
    "Ban",
    "Check",
    "Comparison",
    "Contact",
    "Critic",
    "Cycle",
    "CycleInputs",
    "Drift",
    "Drive",
    "Episode",
    "Error",
    "Finding",
    "Glitch",
    "InputWarning",
    "Inspection",
    "Lanelet",
    "Map",
    "Margin",
    "Metric",
    "Nees",
    "Object",
    "Oscillation",
    "OscillationCritic",
    "Plan",
    "Planner",
    "Points",
    "PoseErrors",
    "Poses",
    "RankedLog",
    "Ranker",
    "Ranking",
    "Remark",
    "RiskLevel",
    "Rollouts",
    "Roughness",
    "Samples",
    "SavedResults",
    "Simulation",
    "Smoothed",
    "SmoothedFile",
    "SmoothnessTask",
    "StreamingSmoother",
    "Topic",
    "Trajectories",
    "TrajectorySmoothnessTask",
    "Tuning",
    "Validation",
    "Validator",
    "__version__",
    "ape",
    "compare",
    "demo",
    "drift",
    "drive",
    "find_episodes",
    "inspect",
    "nees",
    "oscillation",
    "plan",
    "rank",
    "read_centerline",
    "read_cycles",
    "read_lanelets",
    "read_map",
    "read_parameters",
    "read_poses",
    "read_table",
    "read_topics",
    "res",
    "roughness",
    "rpe",
    "simulate",
    "smooth",
    "smooth_file",
    "traj",
    "tune",
]
