from . import DOCS, PAGES, page

for name in PAGES:
    (DOCS / name).write_text(page(name))
