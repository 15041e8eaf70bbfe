"""Small ROS maps for the tests."""

GREYS = {" ": 255, "?": 205, "#": 0}


def write_map(folder, rows, scale=1, **settings):
    """Writes map.yaml and map.pgm from rows of text, the top row first."""
    settings = {
        "image": "map.pgm",
        "resolution": 0.05,
        "origin": [0, 0, 0],
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
        **settings,
    }
    flip = 255 * settings["negate"]
    pixels = b"".join(
        bytes(GREYS[c] ^ flip for c in row for _ in range(scale)) * scale for row in rows
    )
    header = f"P5 {len(rows[0]) * scale} {len(rows) * scale} 255\n"
    (folder / "map.pgm").write_bytes(header.encode() + pixels)
    (folder / "map.yaml").write_text(
        "".join(f"{key}: {value}\n" for key, value in settings.items())
    )
