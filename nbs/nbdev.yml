project:
  output-dir: _docs

website:
  title: "Zero-shot recognition"
  site-url: "https://zsl-nb.github.io/zsl_nb"
  description: "Generalized zero-shot image recognition: a book of notebooks and the library they export"
  repo-branch: main
  repo-url: "https://github.com/zsl-nb/zsl_nb"
