"""What one student's code may use."""

from dataclasses import dataclass

MEGABYTE = 2**20
# Times are measured on one core, and several graders may share a machine.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Limits:
    # For all the tests of one exercise.
    seconds: float = 5
    memory_mb: int = 512
    output_mb: int = 20
    disk_mb: int = 20
    processes: int = 0

    @property
    def notebook_seconds(self) -> float:
        """For one run of the notebook's cells, before any test."""
        return 4 * self.seconds

    def exceeded(self, resource: str) -> str:
        """What code did that passed the limit on `resource`, to complete "It ..."."""
        return {
            "memory": f"needed more than {self.memory_mb} MB of memory",
            "output": f"printed more than {self.output_mb} MB",
            "processes": "tried to start another process or thread, past the limit",
            "disk": f"wrote more than {self.disk_mb} MB to files",
        }[resource]


def out_of_time(seconds: float) -> str:
    return f"was still running after {seconds:.3g} seconds"


def off_limits_use(name: str) -> str:
    return f"uses `{name}`, which is off limits here"
