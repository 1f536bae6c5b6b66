from tests.term.conftest import staff, three_lessons

__all__ = ["staff", "three_lessons"]
