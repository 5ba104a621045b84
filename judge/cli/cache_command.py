"""judge cache"""

import click

from judge.cache import upkeep
from judge.cli import options
from judge.model.limits import format_size
from judge.model.text import printable


@click.command()
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@options.common_options
def command(invocation: options.Invocation, action: str) -> None:
    """Show the cache of builds and test data, or clear it.

    What a running judge is using is never removed. JUDGE_CACHE_DIR moves the cache.
    """
    settings, console = invocation.start()
    folder = printable(str(settings.cache_dir))
    freed = upkeep.trim(settings.cache_dir, 0) if action == "clear" else 0
    builds, data, memos = (
        upkeep.entries(settings.cache_dir, kind)
        for kind in (upkeep.BUILDS, upkeep.BLOBS, upkeep.MEMOS)
    )
    size = sum(entry.size for entry in (*builds, *data, *memos))
    console.lines(
        [
            *([f"freed {format_size(freed)}"] if action == "clear" else []),
            folder,
            f"{format_size(size)} of {format_size(settings.cache_size)}: "
            f"{len(builds)} builds, {len(data)} files of test data",
        ]
    )
    figures = {"bytes": size, "limit_bytes": settings.cache_size, "freed_bytes": freed}
    console.json({"folder": folder, "builds": len(builds), "data_files": len(data)} | figures)
