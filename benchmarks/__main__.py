"""Run benchmarks, each in a process of its own, and print a Markdown table."""

import argparse
import pkgutil
import subprocess
import sys
from importlib import import_module

import benchmarks

# The soak takes an hour, so it runs only when named.
NOT_BY_DEFAULT = {"__main__", "harness", "soak"}


def main() -> int:
    usual = [
        found.name for found in pkgutil.iter_modules(benchmarks.__path__) if found.name not in NOT_BY_DEFAULT
    ]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", default=usual, metavar="NAME", help=", ".join(usual))
    names = parser.parse_args().names
    if len(names) > 1:
        return max(subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names)
    figures = import_module(f"benchmarks.{names[0]}").run()
    print(f"\n### {names[0]}\n\n| Measure | Result | Target |\n|---|---|---|")
    for figure in figures:
        value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
        print(f"| {figure.name} | {value} {figure.unit} | {figure.target}{' (missed)' * figure.missed} |")
    return 0


sys.exit(main())
