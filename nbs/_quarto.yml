project:
  type: website
  render: ["*.ipynb"]

format:
  html:
    theme: cosmo
    css: styles.css
    toc: true
    html-math-method: mathml
    code-overflow: wrap
    grid:
      sidebar-width: 250px
      body-width: 1100px
      margin-width: 170px

website:
  search: true
  page-navigation: true
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 2
    contents:
      - index.ipynb
      - section: The problem and its data
        contents: "0*.ipynb"
      - section: Features
        contents: "1*.ipynb"
      - section: PA-GZSL
        contents: "2*.ipynb"
      - section: HDAFL
        contents: "3*.ipynb"
      - section: Training
        contents: "4*.ipynb"
      - section: Beyond the papers
        contents: "5*.ipynb"
      - section: Using a model
        contents: "6*.ipynb"
      - section: Results
        contents: "7*.ipynb"
      - section: Appendix
        contents: "8*.ipynb"

metadata-files: [nbdev.yml]
