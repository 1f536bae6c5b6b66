"""Files and trees of files. An interrupted write leaves the old version or the new, never half."""

import hashlib
import io
import zipfile
from collections.abc import Container
from pathlib import Path


def write(path: Path, content: str | bytes) -> bool:
    """Put `content` at `path`, and say whether that changed anything."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)
    return True


def read_tree(folder: Path) -> dict[str, bytes]:
    """Every file under `folder` by relative name, without caches and hidden files."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def write_tree(folder: Path, tree: dict[str, bytes]) -> None:
    for name, content in tree.items():
        write(folder / name, content)


def zipped(tree: dict[str, bytes], executable: Container[str] = ()) -> bytes:
    """A zip of `tree`. Its dates are fixed, so the same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in tree.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def digest_of(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
