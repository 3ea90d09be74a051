"""Generation time, file size and click latency of the report."""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

import numpy as np
import pandas
from playwright.sync_api import sync_playwright
from scipy.spatial import KDTree

import cldfdialect as cd
from harness import get_data_directory, measure_command, print_with_limit

# The selectors are clicked in this order, on the same page.
CLICK_SELECTORS = {
    "an area": ".card h4 button",
    "a correspondence": "#panel tbody button",
    "a word": ".alignment h4 button",
    "a variant": "#panel tbody button",
    "a site on the map": "#map [data-site='300']",
    "more areas": ".partitions label:nth-child(7) input",
    "the tree": "#tab-Tree",
    "the plots": "#tab-Plots",
    "the sites": "#tab-Sites",
    "the words": "#tab-Words",
    "the continuum": "[name='Kind of map'] >> nth=1",
    "the beams": "[name='Kind of map'] >> nth=2",
    "the similarity plot": "#planes label:last-child input",
}
REPEAT_COUNT = 5

# Measures the time from the click to the end of the next frame.
TIMED_CLICK_SCRIPT = """target => new Promise((resolve) => {
    const box = target.getBoundingClientRect(), startTime = performance.now();
    const position = {clientX: box.x + box.width / 2, clientY: box.y + box.height / 2};
    target.dispatchEvent(new MouseEvent("click", {bubbles: true, ...position}));
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - startTime)));
})"""


def measure_click_latencies(path):
    """Return the median latency of each click in milliseconds, over `REPEAT_COUNT` page loads."""
    latencies = {name: [] for name in CLICK_SELECTORS}
    chromium = os.environ.get("CLDFDIALECT_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        for _ in range(REPEAT_COUNT):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(path.as_uri())
            page.wait_for_selector("#panel h2")
            for name, selector in CLICK_SELECTORS.items():
                previous_url = page.url
                page.wait_for_timeout(100)
                latencies[name].append(page.locator(selector).first.evaluate(TIMED_CLICK_SCRIPT))
                assert page.evaluate("location.href") != previous_url, (
                    f"clicking {name} did nothing"
                )
            page.close()
    return {name: statistics.median(values) for name, values in latencies.items()}


def write_dense_atlas(source, output_directory, site_count=2400, concept_count=200):
    """Interpolate a denser atlas from `source`, and return its path and that of its site table.

    Each new site lies near a real one, and takes each cell from one of the 8 nearest real sites.
    """
    rng = np.random.default_rng(0)
    wordlist = cd.load(source, sites=source.with_suffix(".kml"))
    cells = wordlist.to_pandas().groupby(["Site", "Concept"]).Form.agg(" / ".join).unstack()
    real_sites = wordlist.sites.take(wordlist.sites.located)
    cells = cells.reindex(real_sites.ids).iloc[:, :concept_count]
    real_points = np.column_stack([real_sites.latitude, real_sites.longitude])
    points = rng.choice(real_points, site_count) + rng.normal(0, 0.03, (site_count, 2))
    neighbours = KDTree(real_points).query(points, 8)[1]
    donors = np.take_along_axis(neighbours, rng.integers(8, size=(site_count, concept_count)), 1)
    ids = pandas.Index([f"site {index}" for index in range(site_count)], name="ID")
    paths = output_directory / "atlas.tsv", output_directory / "sites.tsv"
    forms = cells.to_numpy()[donors, np.arange(concept_count)]
    pandas.DataFrame(forms, ids, cells.columns).to_csv(paths[0], sep="\t")
    pandas.DataFrame(points, ids, ["Latitude", "Longitude"]).to_csv(paths[1], sep="\t")
    return paths


def main(output_directory):
    data, path = get_data_directory(), Path(output_directory, "report.html")
    alt = data / "lexibank" / "alt"
    baseline_seconds = measure_command("correspondences", alt).seconds
    report_seconds = measure_command("report", alt, "--output", path).seconds
    label = (
        f"Report of ALT ({report_seconds:.2g} s) against the bare `correspondences` "
        f"({baseline_seconds:.2g} s)"
    )
    print_with_limit(label, report_seconds / baseline_seconds, 5, "times")
    print_with_limit("Report of ALT: size", path.stat().st_size / 1e6, 5, "MB")

    dutch = data / "gabmap" / "Dutch613.txt"
    inputs = {
        "2,400 sites × 200 concepts": write_dense_atlas(dutch, Path(output_directory)),
        "Dutch613": (dutch, dutch.with_suffix(".kml")),
    }
    for name, (atlas, sites) in inputs.items():
        baseline_seconds = measure_command("cluster", atlas, "--sites", sites).seconds
        usage = measure_command("report", atlas, "--sites", sites, "--output", path, repeats=1)
        label = f"Report of {name} ({usage.seconds:.2g} s, {usage.megabytes:.0f} MB of memory)"
        print_with_limit(f"{label} against `cluster`", usage.seconds / baseline_seconds, 4, "times")
        print_with_limit(f"Report of {name}: size", path.stat().st_size / 1e6, 10, "MB")
    latencies = measure_click_latencies(path)
    slowest = max(latencies, key=latencies.get)
    label = f"Report of Dutch613: the slowest of {len(latencies)} kinds of click ({slowest})"
    print_with_limit(label, round(latencies[slowest]), 100, "ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        main(temporary_directory)
