"""Where jobs run: on this machine's cores, or on a Dask cluster. The job is the same."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from autograder.errors import LinlabError
from autograder.grading.result import GradingResult, ungraded
from autograder.grading.spec import GradingSpec
from autograder.grading.worker_pool import WORKERS, cores, grade_notebook
from autograder.packages import lacking

SECONDS_TO_CONNECT = 10
# How many jobs are sent to a cluster at once. Workers may join later, so there are always some to
# spare.
MIN_JOBS, MAX_JOBS = 32, 512


@dataclass(frozen=True)
class Executor:
    # Blocks until the result is there. Called from `max_workers` threads at once.
    grade: Callable[[GradingSpec, bytes], GradingResult]
    max_workers: int


@contextmanager
def this_machine() -> Iterator[Executor]:
    try:
        yield Executor(grade_notebook, cores())
    finally:
        WORKERS.close()


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise LinlabError("--cluster needs Dask. Install the package `distributed` here.") from None
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError):
        raise LinlabError(f"No Dask scheduler answers at {address}.") from None
    specs: dict[Any, Any] = {}
    first_use = threading.Lock()

    def grade(spec: GradingSpec, content: bytes) -> GradingResult:
        with first_use:
            if spec.key not in specs:
                _install(client, spec.lesson.packages)
                # As a task, not as scattered data, so that it survives the loss of every worker.
                specs[spec.key] = client.submit(lambda: spec, pure=False)
        job = client.submit(grade_notebook, specs[spec.key], content, pure=False)
        try:
            result: GradingResult = job.result()
        except KilledWorker:
            return ungraded(spec.lesson, "Workers kept dying while they graded this notebook.")
        except LinlabError:
            raise
        except Exception as error:
            raise LinlabError(f"The cluster failed ({error!r}). Run again to go on.") from None
        return result

    with client:
        threads = sum(client.nthreads().values())
        yield Executor(grade, min(max(2 * threads, MIN_JOBS), MAX_JOBS))


def _install(client: Any, packages: list[str]) -> None:
    """If a worker lacks a lesson's packages, Dask installs them on all, also those that join."""
    from distributed import PipInstall

    if packages and any(client.run(lacking, packages).values()):
        try:
            client.register_plugin(PipInstall(packages))
        except Exception as error:
            raise LinlabError(
                f"The cluster could not install {', '.join(packages)}: {error}"
            ) from None
