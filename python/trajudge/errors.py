"""How trajudge refuses and warns."""

import inspect
import warnings
from contextvars import ContextVar

collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)
"""While it holds a list, this thread's warnings go there instead."""


class Error(ValueError):
    """A refusal of the input. The message names the place, the cause and any remedy."""


class InputWarning(UserWarning):
    """Something about the input that the user should know, although the work went on."""


def warn(message: str) -> None:
    """Warns at the line that called into trajudge."""
    if (messages := collected.get()) is not None:
        messages.append(message)
        return
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, InputWarning, stacklevel=level)
