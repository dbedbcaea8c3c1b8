"""Time specnorm-audit beside the basic recipe, and print the table of docs/speed.md. Run nothing else meanwhile.

The files come from make_fullsize.py, which lies beside the recipe. Memory is the peak sum over all processes.
"""

import argparse
import compileall
import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

import specnorm_audit
from specnorm_audit._core.profile import Models
from specnorm_audit._language.models import encoder_model, spacy_model
from specnorm_audit._language.toolbox import cache_folder

ROWS = 3919
CASES = ("default", "schema", "prose", "10x", "100x", "deep")
ITEM_SETS = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def measure(*args: object) -> Cost:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, args)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(member.memory_info().rss for member in (process, *process.children(recursive=True))))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.1)
    if process.returncode:
        raise SystemExit(f"{args} exited with {process.returncode}")
    return Cost(time.perf_counter() - start, peak / 1e9)


def read(path: Path) -> list[list[str]]:
    with path.open(newline="", encoding="utf-8") as handle:
        return list(csv.reader(handle))


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs))


class Bench:
    def __init__(self, recipe: Path, folder: Path) -> None:
        self.recipe, self.folder, self.missed = recipe, folder, False
        compileall.compile_dir(Path(specnorm_audit.__file__).parent, quiet=1)
        encoder_model(Models())
        os.environ["SPACY_MODEL"] = str(spacy_model(Models()).folder)
        (folder / "models").symlink_to(cache_folder() / "models", target_is_directory=True)
        os.environ["SPECNORM_AUDIT_CACHE"] = str(folder)

    def file(self, rows: int) -> Path:
        if not (path := self.folder / f"rows-{rows}.csv").exists():
            subprocess.run([sys.executable, self.recipe.with_name("make_fullsize.py"), path, str(rows)], check=True)
        return path

    def written(self, name: str, rows: list[list[str]]) -> Path:
        with (path := self.folder / name).open("w", newline="", encoding="utf-8") as handle:
            csv.writer(handle).writerows(rows)
        return path

    def edited(self, rows: int) -> Path:
        """The file with every hundredth row replaced by one that it has never held."""
        old, new = read(self.file(rows)), read(self.file(rows * 2))
        old[100::100] = new[-len(old[100::100]) :]
        return self.written("edited.csv", old)

    def prose(self) -> Path:
        """Every item set in one file. Unlike the generated files, it reuses no sentence."""
        sets = [read(path) for path in sorted(ITEM_SETS.glob("*/items.csv"))]
        return self.written("prose.csv", [sets[0][0], *(row for rows in sets for row in rows[1:])])

    def screens(self) -> dict[str, float]:
        """The share of rows that each screen let through in the last run."""
        rules = json.loads((self.folder / "out/report.json").read_bytes())["rules"]
        return {rule["id"]: rule["figures"]["screened_in"] for rule in rules if "screened_in" in rule["figures"]}

    def run(self, data: Path, *flags: str) -> Cost:
        return measure("-m", "specnorm_audit", "run", data, "--out", self.folder / "out", *flags)

    def first_and_second(self, rows: int, repeats: int, *flags: str) -> tuple[Cost, Cost]:
        cache, saved = self.folder / "outputs.sqlite", self.folder / "saved"
        cache.unlink(missing_ok=True)
        first = self.run(self.file(rows), *flags)
        shutil.copyfile(cache, saved)
        seconds = []
        for _ in range(repeats):
            shutil.copyfile(saved, cache)
            seconds.append(self.run(self.edited(rows), *flags))
        return first, median(seconds)

    def row(self, case: str, cost: Cost, result: str = "", target: str = "", met: bool = True) -> None:
        self.missed |= not met
        print(f"| {case} | {cost} | {result} | {target}{'' if met else ' (missed)'} |", flush=True)


def compare(bench: Bench, cases: list[str], repeats: int, deep_rows: int) -> None:
    small, shares = bench.file(ROWS), {}
    print("| case | time, memory | ratio | target |\n|---|---|---|---|")
    if {"default", "10x", "100x"} & {*cases}:
        cold = median([bench.run(small, "--no-cache") for _ in range(repeats)])
        shares["generated file"] = bench.screens()
    if "default" in cases:
        recipe = measure(bench.recipe, small, bench.folder / "recipe")
        bench.row("basic recipe, 3,919 rows", recipe)
        gain = recipe.seconds / cold.seconds
        bench.row("`run --no-cache`", cold, f"{gain:.1f}x faster", "3x, 1 GB", gain >= 3 and cold.gigabytes < 1)
        warm = bench.first_and_second(ROWS, repeats)[1]
        gain = recipe.seconds / warm.seconds
        bench.row("`run`, cached, 1% of rows changed", warm, f"{gain:.1f}x faster", "6x", gain >= 6)
    if "schema" in cases:
        floor = median([measure("-c", "import pandera.pandas") for _ in range(repeats)])
        schema = median([bench.run(small, "--only", "schema") for _ in range(repeats)])
        ratio = schema.seconds / floor.seconds
        bench.row("`run --only schema`", schema, f"{ratio:.1f}x `import pandera.pandas`", "2.5x", ratio <= 2.5)
    if "prose" in cases:
        prose = bench.prose()
        recipe = measure(bench.recipe, prose, bench.folder / "recipe")
        bench.row(f"basic recipe, {len(read(prose)) - 1:,} rows of natural prose", recipe)
        ours = bench.run(prose, "--no-cache")
        bench.row("`run --no-cache` on them", ours, f"{ours.seconds / recipe.seconds:.1f}x the recipe's time")
        shares["natural prose"] = bench.screens()
    if {"10x", "100x"} & {*cases}:
        large = bench.run(bench.file(ROWS * 10), "--no-cache")
        ratio = large.seconds / cold.seconds
        bench.row("39,190 rows", large, f"{ratio:.1f}x 3,919 rows", "10x, 2 GB", ratio <= 10 and large.gigabytes < 2)
    if "100x" in cases:
        huge = bench.run(bench.file(ROWS * 100), "--no-cache")
        ratio = huge.seconds / large.seconds
        bench.row("391,900 rows", huge, f"{ratio:.1f}x 39,190 rows", "12x, 6 GB", ratio <= 12 and huge.gigabytes < 6)
    if "deep" in cases:
        first, second = bench.first_and_second(deep_rows, 1, "--deep")
        bench.row(f"`run --deep`, {deep_rows:,} rows", first)
        gain = first.seconds / second.seconds
        bench.row("`run --deep`, 1% of rows changed", second, f"{gain:.1f}x faster", "10x", gain >= 10)
    if shares:
        bench.run(ITEM_SETS / "standin/items.csv", "--no-cache")
        shares["stand-in"] = bench.screens()
        print(f"\n| screen | {' | '.join(shares)} |\n|---|{'---|' * len(shares)}")
        for rule in shares["stand-in"]:
            print(f"| `{rule}` |", *(f"{share[rule]:.0%} |" for share in shares.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path, help="the path of glue_baseline.py")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES, help="deep needs the extra `nli`")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each short case; the median counts")
    parser.add_argument("--deep-rows", type=int, default=ROWS, help="fewer rows are quicker, and lower the ratio")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.recipe.resolve(), Path(scratch))
        compare(bench, args.cases, args.repeats, args.deep_rows)
    sys.exit(bench.missed)
