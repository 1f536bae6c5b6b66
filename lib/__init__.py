"""What the lessons import: data, figures and the self-check."""

from lib.selfcheck.commands import check, fresh, hand_in, hint, ready

__all__ = ["check", "fresh", "hand_in", "hint", "ready"]
