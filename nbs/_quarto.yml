project:
  type: website
  resources: ["fonts/*"]
  render: ["*.ipynb", "guides/*.ipynb", "internals/*.ipynb"]

format:
  html:
    theme: [cosmo, theme.scss]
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
      - section: The problem
        contents:
          - 01_zero_shot.ipynb
          - 02_map_of_the_field.ipynb
          - 03_data_splits.ipynb
          - 04_backbone_features.ipynb
          - 05_baseline.ipynb
          - 06_calibration.ipynb
      - section: PA-GZSL
        contents:
          - 07_cbam.ipynb
          - 08_attribute_prototypes.ipynb
          - 09_ema_consistency.ipynb
      - section: HDAFL
        contents:
          - 10_hdafl_encoder.ipynb
          - 11_contrastive_losses.ipynb
      - section: Evidence
        contents:
          - 12_full_runs.ipynb
          - 13_ablations.ipynb
      - section: Beyond the papers
        contents:
          - 14_closed_forms.ipynb
          - 15_predicting_a_mean.ipynb
          - 16_closed_form_model.ipynb
          - 17_what_worked.ipynb
          - 18_class_names.ipynb
          - 19_a_few_photographs.ipynb
          - 20_your_own_method.ipynb
          - 21_methods_compared.ipynb
      - section: Guides
        contents:
          - guides/your_own_images.ipynb
          - guides/spreadsheets.ipynb
          - guides/predicting.ipynb
          - guides/explanations.ipynb
          - guides/testing_maps.ipynb
          - guides/explorer.ipynb
          - guides/comparing_methods.ipynb
          - guides/gpus_and_clusters.ipynb
          - guides/speed.ipynb
          - guides/reference.ipynb
          - guides/equations.ipynb
          - guides/glossary.ipynb
          - guides/bibliography.ipynb
      - section: For maintainers
        contents:
          - section: Internals
            contents: "internals/*.ipynb"

metadata-files: [nbdev.yml]
