"""Students' pictures, scaled for a page and without what a camera has recorded in them."""

import base64
import io
from functools import lru_cache

MAX_SIDE = 1600
# A JPEG is measured after its decoder has scaled it down.
MAX_PIXELS = 80_000_000
# A plot this small is passed on as it is, which is much quicker.
MAX_UNTOUCHED_BYTES = 300_000
FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "HEIF"]


@lru_cache(maxsize=32)
def picture_address(encoded: str) -> str | None:
    """Return a `data:` address for a picture in base64, or None if it cannot be read."""
    try:
        content = base64.b64decode(encoded)
        # In an `img` element, an SVG can neither run a script nor load anything.
        is_svg = content.lstrip().startswith(b"<") and b"<svg" in content
        kind, content = ("svg+xml", content) if is_svg else _scaled(content)
    except Exception:  # Decoders raise errors of many kinds on a damaged file.
        return None
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _scaled(content: bytes) -> tuple[str, bytes]:
    from pi_heif import register_heif_opener
    from PIL import Image, ImageOps

    register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None  # Pillow's limit would refuse a 200-megapixel photo.
    picture: Image.Image = Image.open(io.BytesIO(content), formats=FORMATS)
    is_small = max(picture.size) <= MAX_SIDE and len(content) <= MAX_UNTOUCHED_BYTES
    if picture.format == "PNG" and is_small and "exif" not in picture.info:
        return "png", content
    shrink = min(MAX_SIDE / max(picture.size), 1)
    picture.draft("RGB", (round(picture.width * shrink) or 1, round(picture.height * shrink) or 1))
    if picture.width * picture.height > MAX_PIXELS:
        raise ValueError("too many pixels")
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    picture = ImageOps.exif_transpose(picture)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(
            Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
        )
    picture.convert("RGB").save(scaled := io.BytesIO(), "JPEG", quality=85, comment="")
    return "jpeg", scaled.getvalue()
