"""Judges robot trajectories, and says why."""

import importlib
from typing import TYPE_CHECKING

from . import _core

if TYPE_CHECKING:
    from .driving import Drive as Drive
    from .driving import drive as drive
    from .episodes import Ban as Ban
    from .episodes import Episode as Episode
    from .episodes import Oscillation as Oscillation
    from .episodes import OscillationCritic as OscillationCritic
    from .episodes import find_episodes as find_episodes
    from .episodes import oscillation as oscillation
    from .errors import Error as Error
    from .errors import InputWarning as InputWarning
    from .evaluation import ape as ape
    from .evaluation import drift as drift
    from .evaluation import nees as nees
    from .evaluation import rpe as rpe
    from .extensions import Check as Check
    from .extensions import Critic as Critic
    from .extensions import Metric as Metric
    from .extensions import Points as Points
    from .extensions import Rollouts as Rollouts
    from .extensions import Samples as Samples
    from .files import Cycle as Cycle
    from .files import Lanelet as Lanelet
    from .files import Topic as Topic
    from .files import read_centerline as read_centerline
    from .files import read_cycles as read_cycles
    from .files import read_lanelets as read_lanelets
    from .files import read_parameters as read_parameters
    from .files import read_table as read_table
    from .files import read_topics as read_topics
    from .inspection import Inspection as Inspection
    from .inspection import Remark as Remark
    from .inspection import inspect as inspect
    from .maps import Map as Map
    from .maps import read_map as read_map
    from .planning import Plan as Plan
    from .planning import Planner as Planner
    from .planning import plan as plan
    from .pose_errors import Drift as Drift
    from .pose_errors import Nees as Nees
    from .pose_errors import PoseErrors as PoseErrors
    from .poses import Poses as Poses
    from .poses import read_poses as read_poses
    from .ranker import Ranker as Ranker
    from .ranker import Validator as Validator
    from .ranker import demo as demo
    from .ranker import rank as rank
    from .ranking import Margin as Margin
    from .ranking import RankedLog as RankedLog
    from .ranking import Ranking as Ranking
    from .scene import Area as Area
    from .scene import CycleInputs as CycleInputs
    from .scene import Object as Object
    from .scene import RiskLevel as RiskLevel
    from .simulation import Simulation as Simulation
    from .simulation import simulate as simulate
    from .smoothed import Contact as Contact
    from .smoothed import Glitch as Glitch
    from .smoothed import Roughness as Roughness
    from .smoothed import Smoothed as Smoothed
    from .smoothed import SmoothedFile as SmoothedFile
    from .smoothing import StreamingSmoother as StreamingSmoother
    from .smoothing import roughness as roughness
    from .smoothing import smooth as smooth
    from .smoothing import smooth_file as smooth_file
    from .smoothness import SmoothnessTask as SmoothnessTask
    from .smoothness import TrajectorySmoothnessTask as TrajectorySmoothnessTask
    from .trajectories import SavedResults as SavedResults
    from .trajectories import Trajectories as Trajectories
    from .trajectories import res as res
    from .trajectories import traj as traj
    from .tuning import Comparison as Comparison
    from .tuning import Tuning as Tuning
    from .tuning import compare as compare
    from .tuning import tune as tune
    from .validation import Finding as Finding
    from .validation import Validation as Validation

__version__ = _core.version

# A module is loaded when one of its names is first used; all of them would take 40 ms.
_MODULES = {
    "driving": "Drive drive",
    "episodes": "Ban Episode Oscillation OscillationCritic find_episodes oscillation",
    "errors": "Error InputWarning",
    "evaluation": "ape drift nees rpe",
    "extensions": "Check Critic Metric Points Rollouts Samples",
    "files": "Cycle Lanelet Topic read_centerline read_cycles read_lanelets read_parameters "
    "read_table read_topics",
    "inspection": "Inspection Remark inspect",
    "maps": "Map read_map",
    "planning": "Plan Planner plan",
    "pose_errors": "Drift Nees PoseErrors",
    "poses": "Poses read_poses",
    "ranker": "Ranker Validator demo rank",
    "ranking": "Margin RankedLog Ranking",
    "scene": "Area CycleInputs Object RiskLevel",
    "simulation": "Simulation simulate",
    "smoothed": "Contact Glitch Roughness Smoothed SmoothedFile",
    "smoothing": "StreamingSmoother roughness smooth smooth_file",
    "smoothness": "SmoothnessTask TrajectorySmoothnessTask",
    "trajectories": "SavedResults Trajectories res traj",
    "tuning": "Comparison Tuning compare tune",
    "validation": "Finding Validation",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if not TYPE_CHECKING:  # A type checker would then allow any name.
    __all__ = [*sorted(_HOMES), "__version__"]

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return importlib.import_module(f".{name}", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
