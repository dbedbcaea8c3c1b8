- id: specnorm-audit
  name: specnorm-audit (schema rules)
  description: Check a benchmark's structure before each commit. Needs no model and no network.
  # A folder of its own, so that a schema-only pass never replaces a full audit.
  entry: specnorm-audit run --only schema --out reports/pre-commit
  language: python
  files: \.(csv|tsv|jsonl|parquet|xlsx)(\.gz)?$
  exclude: ^reports/
  # Several files are the splits of one dataset, so they must reach one process.
  require_serial: true
