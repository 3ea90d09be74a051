import pytest

import cldfdialect as cd


@pytest.fixture
def load_rows(write):
    """Return a function that loads `content` and returns sorted (site, concept, segments) rows."""

    def load(content, name="atlas.txt", **options):
        rows = cd.load(write(name, content), **options).to_table().rows
        return sorted((row[0], row[1], row[-1]) for row in rows)

    return load
