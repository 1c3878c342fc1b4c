# For scripts/site. PAGES is a folder with README.md, docs and examples.
site_name: Penna
docs_dir: !ENV PAGES
site_dir: !ENV SITE
use_directory_urls: false
strict: true
validation: {anchors: warn, omitted_files: warn, unrecognized_links: warn}
theme: {name: readthedocs, highlightjs: false}
extra_css: [docs/site/manual.css]
markdown_extensions:
  - md_in_html
  - codehilite: {noclasses: true, guess_lang: false}
nav:
  - README.md
  - Learning: [docs/tutorial.md, docs/index.md, docs/guide.md, examples/README.md]
  - Languages: [docs/install.md, docs/fortran.md, docs/python.md, docs/from-cudecomp.md, docs/from-2decomp.md]
  - Topics: [docs/products.md, docs/poisson.md, docs/particles.md, docs/kernels.md, docs/files.md, docs/autotuning.md]
  - Running: [docs/clusters.md, docs/check.md, docs/settings.md, docs/reliability.md, docs/performance.md]
  - Reference: [docs/reference-c.md, docs/reference-python.md, docs/architecture.md]
