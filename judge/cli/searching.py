"""The options of the commands that draw random inputs: the seed, and how long to search."""

import os

import click

from judge.cli.options import Decorator, parsed_with
from judge.model.limits import parse_duration

LARGEST_SEED = 2**31 - 1  # a generator program can read it into any integer type
FIXED_SEED = 1  # for checks, which must say the same every time


def seed_option(
    help: str = "The same seed gives the same inputs. Without it, one is picked and shown.",
    default: int | None = None,
) -> Decorator:
    seeds = click.IntRange(0, LARGEST_SEED)
    return click.option("--seed", metavar="S", type=seeds, default=default, help=help)


def seconds_option(help: str, default: str | None = None, name: str = "--seconds") -> Decorator:
    duration = parsed_with(parse_duration)
    return click.option(name, metavar="N", default=default, callback=duration, help=help)


def new_seed() -> int:
    """Short enough to retype."""
    return int.from_bytes(os.urandom(4), "big") % 1_000_000
