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
          - {href: 01_zero_shot.ipynb, text: "1\\. A zero-shot classifier, and how to score it"}
          - {href: 02_map_of_the_field.ipynb, text: "2\\. A map of the field"}
          - {href: 03_data_splits.ipynb, text: "3\\. Data and splits"}
          - {href: 04_backbone_features.ipynb, text: "4\\. Backbone features"}
          - {href: 05_baseline.ipynb, text: "5\\. A baseline and its training loop"}
          - {href: 06_calibration.ipynb, text: "6\\. Choosing without the test set"}
      - section: PA-GZSL
        contents:
          - {href: 07_cbam.ipynb, text: "7\\. CBAM: attention over channels and positions"}
          - {href: 08_attribute_prototypes.ipynb, text: "8\\. Attribute prototypes"}
          - {href: 09_ema_consistency.ipynb, text: "9\\. EMA consistency, and PA-GZSL trained"}
      - section: HDAFL
        contents:
          - {href: 10_hdafl_encoder.ipynb, text: "10\\. The HDAFL encoder"}
          - {href: 11_contrastive_losses.ipynb, text: "11\\. The contrastive losses, and HDAFL trained"}
      - section: Evidence
        contents:
          - {href: 12_full_runs.ipynb, text: "12\\. Full GPU training runs"}
          - {href: 13_ablations.ipynb, text: "13\\. Does each part help?"}
      - section: Beyond the papers
        contents:
          - {href: 14_closed_forms.ipynb, text: "14\\. Closed forms"}
          - {href: 15_predicting_a_mean.ipynb, text: "15\\. From a description to a mean"}
          - {href: 16_closed_form_model.ipynb, text: "16\\. The closed-form model"}
          - {href: 17_what_worked.ipynb, text: "17\\. What made it work"}
          - {href: 18_class_names.ipynb, text: "18\\. Class names"}
          - {href: 19_a_few_photographs.ipynb, text: "19\\. From zero shots to a few"}
          - {href: 20_your_own_method.ipynb, text: "20\\. Write your own method"}
          - {href: 21_methods_compared.ipynb, text: "21\\. All methods compared"}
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
