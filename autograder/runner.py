"""`lib/runner`, the code that finds and runs answers, under a name of the engine's.

It lives in `lib` so that students have it for `hand_in`. The engine cannot import it as
`lib.runner`: `lib` is not installed, and while grading that name means the course's own copy, which
may be older. So this module loads the copy that came with the engine, and puts it in its own place.
"""

import sys
from importlib import util
from pathlib import Path
from typing import TYPE_CHECKING

_root = Path(__file__).parent.parent
# As in a wheel, or else as in a checkout.
_folder = next(filter(Path.is_dir, [_root / "linlab_course/lib/runner", _root / "lib/runner"]))

if TYPE_CHECKING:
    from lib.runner import *  # noqa: F403
else:
    _spec = util.spec_from_file_location(__name__, _folder / "__init__.py")
    sys.modules[__name__] = util.module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules[__name__])
