"""Check the settings, models, printer, mail and disk, and print a test sheet.

Exits with 1 if it finds a problem.
"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--print", action="store_true", help="also print a test sheet and follow its job")


def run(arguments: argparse.Namespace) -> int:
    from pcs.station.doctor import examine

    levels = []
    for subject, level, message in examine(print_test=arguments.print):
        print(f"{level.upper():<8} {subject:<11} {message}", flush=True)
        levels.append(level)
    if not arguments.print:
        print("\nTo print a test sheet, run: pcs doctor --print")
    return int("problem" in levels)
