"""What the lessons import: data, figures and the self-check."""

from lib.selfcheck.commands import check, hand_in, hint, ready

__all__ = ["check", "hand_in", "hint", "ready"]
