"""Starts the sandbox for one lesson."""

import compileall
import shutil
import tempfile
from pathlib import Path

from autograder.files import write_tree
from autograder.grading.spec import GradingSpec
from autograder.packages import modules_of
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.launcher import Sandbox, Setup


def open_sandbox(spec: GradingSpec) -> Sandbox:
    """Lay out `lib` in a new folder, and start the warm parent on it, which will remove it."""
    home = Path(tempfile.mkdtemp(prefix="linlab-"))
    try:
        modules = modules_of(spec.lesson.packages)
        setup = Setup(str(home), spec.limits, spec.confinement, spec.private, modules)
        write_tree(setup.lib_home / "lib", spec.lib)
        if spec.confinement == Confinement.OTHER_USER:
            home.chmod(0o711)
        sandbox = Sandbox(setup)
        sandbox.launcher(with_ipython=spec.redraw)
    except BaseException:
        shutil.rmtree(home, ignore_errors=True)
        raise
    compileall.compile_dir(setup.lib_home, quiet=2)  # Confined code cannot save bytecode.
    return sandbox
