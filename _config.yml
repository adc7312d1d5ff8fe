title: Sparse recovery in rooms
author: the sparseroom project
copyright: "2027"
logo: book/_static/mark.svg
only_build_toc_files: true
exclude_patterns: [".*", ".*/**", _build, notebooks, lib, tests, benchmarks, README.md, "**.ipynb_checkpoints"]

execute:
  execute_notebooks: "off" # book/_ext/execution.py runs them, on every build
  stderr_output: warn # so that a warning in a chapter fails the build

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

repository:
  url: "" # such as https://github.com/OWNER/NAME; once set, each notebook has a Binder button
  branch: main

html:
  favicon: book/_static/mark.svg

latex:
  use_jupyterbook_latex: false

bibtex_bibfiles: [book/references.bib]

sphinx:
  recursive_update: true # or html_theme_options would replace the theme's other options
  extra_extensions:
    - sphinx_exercise
    - sphinx_proof
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
  local_extensions:
    citations: book/_ext
    execution: book/_ext
    explorer_notes: book/_ext
    figures: book/_ext
    folds: book/_ext
    launch: book/_ext
    media: book/_ext
    numbering: book/_ext
    one_page: book/_ext
    passages: book/_ext
    player: book/_ext
  config:
    autodoc_member_order: bysource
    autodoc_typehints: none # the docstrings give shapes, which say more
    napoleon_use_ivar: true
    nitpick_ignore_regex: # types of attributes that have no page here
      - ["py:class", numpy.ndarray]
      - ["py:class", sparseroom.audio.recording.Recording]
    bibtex_cite_id: "{key}"
    bibtex_default_style: plain
    exercise_style: solution_follow_exercise # a title with no link, so a click on it unfolds
    html_static_path: [book/_static]
    html_css_files: [look.css, book.css, front.css]
    html_js_files: [enlarge.js, explorer.js, scrollers.js, skip.js]
    html_theme_options:
      logo: { text: Sparse recovery in rooms }
      navbar_persistent: [] # or the menu does not open at phone width
    mathjax3_config:
      options: { menuOptions: { settings: { inTabOrder: false } } } # or Tab stops at each formula
    myst_heading_anchors: 3
    nb_ipywidgets_js: {} # no scripts from the network
    nb_merge_streams: true
    numfig_format: { figure: Figure %s }
    proof_minimal_theme: true
    proof_title_format: " %t" # with no brackets, since many titles end in some
