import csv

import pytest

import cldfdialect as cd


@pytest.fixture(scope="package")
def demo():
    return cd.load("demo")


@pytest.fixture(scope="package")
def demo_areas(demo):
    return cd.cluster(demo, clusterer="bootstrap:runs=20")


@pytest.fixture
def make_atlas(tmp_path):
    """Return a factory of atlases whose sites (name, longitude, latitude) alternate between t
    and θ.
    """

    def create_atlas(*sites, concept="cat"):
        words = [["kato", "mata", "pita", "sole"], ["kaθo", "maθa", "piθa", "sole"]]
        forms = [
            [name, *words[n % 2][:3], "sole" + "s" * n] for n, (name, _, _) in enumerate(sites)
        ]
        tables = {
            "atlas.csv": [["Site", concept, "mat", "pit", "sun"], *forms],
            "sites.csv": [["ID", "Longitude", "Latitude"], *sites],
        }
        for name, rows in tables.items():
            with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        return cd.load(tmp_path / "atlas.csv", sites=tmp_path / "sites.csv")

    return create_atlas
