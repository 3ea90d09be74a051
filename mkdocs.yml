site_name: cldfdialect
site_dir: build/site
use_directory_urls: false
theme:
  font: false
  features: [navigation.sections, content.code.copy, search.highlight]
markdown_extensions:
  - pymdownx.superfences
  # The same anchors as on GitHub, so that a link works in both.
  - toc:
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }
validation:
  invalid_links: true
  invalid_link_anchors: true
nav:
  - index.md
  - Getting started: [app.md, own-atlas.md, study.md, gabmap-led-a.md]
  - Data: [input-files.md, transcriptions.md, datasets.md, check-import.md]
  - Distances and areas:
      [distances.md, segment-distances.md, evaluation.md, areas.md, scaling.md]
  - Sounds and words:
      [correspondences.md, rules.md, shibboleths.md, alignment.md, predict.md]
  - Speakers and surveys: [confounds.md, regress.md, locate.md]
  - Speech: [recordings.md, speaker-classifiers.md]
  - Publishing: [maps.md, spatial.md, gallery.md, report.md, cldf-output.md, lexibank.md]
  - Extending: [plugin-tutorial.md, plugins.md, dask.md]
  - Reference:
      [glossary.md, reference-commands.md, reference-api.md, reproduced.md, benchmarks.md]
