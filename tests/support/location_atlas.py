"""Simulated atlases and speakers for `locate`, as tables."""

import numpy as np
import pandas as pd

from support.simulation import make_site_ids, simulate_variants


def simulate_tables(seed=0, site_count=90, concept_count=80):
    """Return a wide table of forms and a site table. Each concept has one straight isogloss."""
    coordinates, _, variants = simulate_variants("plane", seed, site_count, concept_count)
    ids = pd.Index(make_site_ids(site_count), name="Site")
    concepts = [f"c{concept:03}" for concept in range(concept_count)]
    forms = pd.DataFrame(np.where(variants, "koθu", "kati"), ids, concepts)
    sites = pd.DataFrame({"Latitude": coordinates[:, 1], "Longitude": coordinates[:, 0]}, ids)
    sites["Half"] = np.where(sites.Longitude < 0.5, "west", "east")
    return forms.reset_index(), sites.reset_index()


def measure_errors(result, sites):
    """Return the distance in kilometres of each estimate from its position in `sites`."""
    from pyproj import Geod

    table = result.to_pandas()
    truth = sites.set_index("Site").loc[table.Speaker]
    columns = (table.Longitude, table.Latitude, truth.Longitude, truth.Latitude)
    return Geod(a=6371.0088, f=0).inv(*(column.to_numpy() for column in columns))[2]
