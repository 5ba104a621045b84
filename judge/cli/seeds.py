"""The seed of the commands that draw random inputs."""

import os

import click

LARGEST_SEED = 2**31 - 1  # a generator program can read it into any integer type

seed_option = click.option(
    "--seed",
    metavar="S",
    type=click.IntRange(0, LARGEST_SEED),
    help="The same seed gives the same inputs. Without it, one is picked and shown.",
)


def new_seed() -> int:
    """Short enough to retype."""
    return int.from_bytes(os.urandom(4), "big") % 1_000_000
