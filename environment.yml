# The second way in: `micromamba create -f environment.yml`, or the same with `conda env create`.
name: linlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1,<9
  - jupyter-server-mathjax>=0.2.6,<0.3
  - jupyterlab>=4.2,<5
  - jupyterlab_rise>=0.43,<0.44
  - jupytext>=1.16,<2
  - matplotlib-base>=3.8,<4
  - nbgrader>=0.9.5,<0.10
  - numpy>=2,<3
  # For the project's own tests.
  - distributed>=2024.8
  - hypothesis>=6.100,<7
  - nbval>=0.11,<0.12
  - pandas>=2.2,<4
  - pytest>=8.2,<10
  - pytest-xdist>=3.6,<4
  - scikit-learn>=1.5,<2
  - pip
  - pip:
      # Linlab itself, with what conda-forge lacks.
      - --editable .
      - playwright>=1.45,<2
