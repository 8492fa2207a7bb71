"""stancetree's entry point: `uv run app.py`, or `stancetree` once installed."""

from dashboard.commands import stancetree
from precompute.commands.console import run


def main() -> None:
    run(stancetree)


if __name__ == "__main__":
    main()
