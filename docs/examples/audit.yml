# Copy to .github/workflows/audit.yml and set the three paths below. Then add a repository variable,
# SPECNORM_AUDIT_GIT_URL, with the https URL of specnorm-audit's git repository and an @tag or @commit after it.
name: Audit the benchmark

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  DATA: data/items.csv
  CARD: README.md
  PROFILE: specnorm-bench
  SPECNORM_AUDIT_CACHE: ${{ github.workspace }}/.specnorm-audit-cache

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install specnorm-audit
        env:
          SOURCE: ${{ vars.SPECNORM_AUDIT_GIT_URL }}
        run: python -m pip install "git+${SOURCE:?Set the repository variable SPECNORM_AUDIT_GIT_URL}"

      - name: Reuse the models and their outputs
        uses: actions/cache@v4
        with:
          path: ${{ env.SPECNORM_AUDIT_CACHE }}
          key: specnorm-audit-${{ hashFiles(env.DATA) }}
          restore-keys: specnorm-audit-

      - name: Audit the data
        run: specnorm-audit run "$DATA" --profile "$PROFILE" --card "$CARD" --out reports

      - name: Check the card's limitations
        run: specnorm-audit disclose reports/report.json --card "$CARD" --check

      # The reports quote flagged items. Whoever can read the repository can download them.
      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: audit-reports
          path: reports/
          retention-days: 14
