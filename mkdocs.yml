site_name: enfilade
site_dir: build/site
use_directory_urls: false  # The site then also opens from disk.
theme:
  name: material
  font: false
  features: [navigation.tabs, navigation.sections, navigation.footer, content.code.copy]
extra_css: [site.css]
hooks: [tools/link_sources.py]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Getting started:
      - README.md
      - start/python.md
      - start/c.md
  - Concepts:
      - concepts/overview.md
      - concepts/crews.md
      - concepts/directing.md
      - concepts/physics.md
      - concepts/conventions.md
      - concepts/glossary.md
  - Guides:
      - Crews:
          - guides/embedding.md
          - guides/engines.md
          - guides/changes.md
          - guides/mission.md
          - guides/levels.md
          - guides/play.md
      - Queries:
          - guides/queries.md
          - guides/sight.md
          - guides/paths.md
          - guides/cover.md
          - guides/gunnery.md
          - guides/platoons.md
          - guides/pictures.md
      - Simulators:
          - guides/battles.md
          - guides/dogfights.md
          - guides/fighters.md
          - guides/replays.md
          - guides/sweeps.md
          - guides/learning.md
  - Reference:
      - reference/api.md
      - reference/c-library.md
      - Settings: reference/settings.md
      - reference/events.md
      - reference/performance.md
      - reference/strength.md
      - File formats:
          - reference/level-formats.md
          - reference/scenario-file.md
          - reference/scene-file.md
          - reference/replay-file.md
          - reference/saves.md
  - Internals:
      - internals/architecture.md
      - internals/algorithms.md
      - internals/development.md
