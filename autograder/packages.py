"""The packages that a lesson declares, beyond those that Linlab itself installs."""

from collections.abc import Sequence
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.errors import LinlabError


def lacking(requirements: Sequence[str]) -> list[str]:
    """Return those of the requirements that this Python does not meet."""
    return [each for each in requirements if not _is_met(each)]


@cache
def require_packages(lesson: str, *requirements: str) -> None:
    """Each notebook's job asks, so the answer is kept once they are all there."""
    if missing := lacking(requirements):
        quoted = " ".join(f'"{each}"' for each in missing)
        raise LinlabError(
            f"{lesson} needs more packages. Run `pip install {quoted}` beside Linlab."
        )


def modules_of(requirements: Sequence[str]) -> tuple[str, ...]:
    """Return what is imported from these packages, such as `sklearn` for scikit-learn."""
    if not requirements:
        return ()
    wanted = {canonicalize_name(Requirement(each).name) for each in requirements}
    return tuple(
        module
        for module, packages in metadata.packages_distributions().items()
        if wanted & set(map(canonicalize_name, packages)) and not module.startswith("_")
    )


def _is_met(text: str) -> bool:
    requirement = Requirement(text)
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
