"""Simulated dialect data with known spatial structure."""

import numpy as np
from scipy.spatial.distance import cdist

import cldfdialect as cd
from cldfdialect.model.provenance import Provenance
from support.builders import make_wordlist

CENTRES = np.array([[0.2, 0.2], [0.8, 0.3], [0.5, 0.85]])


def make_site_ids(count):
    return [f"s{site:03}" for site in range(count)]


def make_distances(matrix, ids=None, **columns):
    """Return `Distances` for `matrix`, whose rows are in the order of `ids`."""
    matrix = np.asarray(matrix, float)
    ids = ids or make_site_ids(len(matrix))
    order = np.argsort(ids)
    return cd.Distances(
        cd.Sites.from_ids(ids, **columns), matrix[np.ix_(order, order)], Provenance("test")
    )


def make_random_matrix(seed, sites, dimensions=4):
    points = np.random.default_rng(seed).random((sites, dimensions))
    return cdist(points, points)


def simulate_variants(kind, seed, sites=60, concepts=150, noise=0.05):
    """Return site coordinates, true areas, and a binary variant for each site and concept.

    `kind` sets the isoglosses: "areas" bundles them at the borders of three areas, "plane" and
    "line" use random straight lines, "waves" uses circles, and "none" assigns variants
    independently.
    """
    rng = np.random.default_rng(seed)
    coordinates = rng.random((sites, 2)) * [1, 0.05 if kind == "line" else 1]
    true_areas = cdist(coordinates, CENTRES).argmin(axis=1)
    if kind == "areas":
        variants = (rng.random((3, concepts)) < 0.5)[true_areas]
    elif kind == "waves":
        variants = cdist(coordinates, rng.random((concepts, 2))) < rng.uniform(0.1, 0.6, concepts)
    elif kind == "none":
        variants = rng.random((sites, concepts)) < 0.3
    else:
        projections = coordinates @ rng.normal(size=(2, concepts))
        variants = (
            projections > projections[rng.integers(sites, size=concepts), np.arange(concepts)]
        )
    return coordinates, true_areas, variants ^ (rng.random(variants.shape) < noise)


def simulate_distances(kind, seed, **options):
    coordinates, area, variants = simulate_variants(kind, seed, **options)
    return make_distances(
        cdist(variants, variants, "hamming"), **_make_site_columns(coordinates, area)
    )


def make_atlas(coordinates, true_areas, variants, attested=None):
    """Return a wordlist in which each form is `pata` or `paθa`. `attested` masks the cells."""
    ids = make_site_ids(len(coordinates))
    rows = [
        (ids[site], f"c{concept:03}", "p a θ a" if variant else "p a t a")
        for (site, concept), variant in np.ndenumerate(variants)
        if attested is None or attested[site, concept]
    ]
    return make_wordlist(
        rows, cd.Sites.from_ids(ids, **_make_site_columns(coordinates, true_areas))
    )


def _make_site_columns(coordinates, area):
    return {
        "latitude": 45 + coordinates[:, 1],
        "longitude": 10 + coordinates[:, 0],
        "columns": {"Truth": [f"area {number}" for number in area]},
    }


def simulate_mixture(seed, sites=120, concepts=200, components=3, missing=0.0):
    """Return a wordlist whose sites draw each form from a component, and the sites' shares."""
    rng = np.random.default_rng(seed)
    shares = rng.dirichlet(np.full(components, 0.4), sites)
    component_forms = rng.integers(4, size=(components, concepts))
    sources = (rng.random((sites, concepts, 1)) > shares.cumsum(axis=1)[:, None, :-1]).sum(axis=2)
    forms = component_forms[sources, np.arange(concepts)]
    forms = np.where(rng.random(forms.shape) < 0.05, rng.integers(4, size=forms.shape), forms)
    ids, attested = make_site_ids(sites), rng.random(forms.shape) >= missing
    rows = [
        (ids[site], f"c{concept:03}", f"p a {'tksm'[form]} a")
        for (site, concept), form in np.ndenumerate(forms)
        if attested[site, concept]
    ]
    return make_wordlist(rows, cd.Sites.from_ids(ids)), shares
