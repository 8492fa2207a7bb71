"""The examples by name: how to get each one's file, and how to fit it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from precompute.errors import UserError
from precompute.examples import demo
from precompute.files import write_atomically

CARBON_TAX_URL = (
    "https://raw.githubusercontent.com/mptouzel/PuelmaTouzel_EDS_2024_carbontax/"
    "80f27e13cd7946174e9030d0e8fac96250b08c9b/output/data/2019/carbontax_q3_2019data.csv"
)
CARBON_TAX_SHA256 = "eec71042e8e70cdb664347e9fb8d5094c1d26f3ad1b6d153e2e6f099172e92b3"


@dataclass(frozen=True)
class Example:
    about: str
    file_name: str
    options: dict[str, Any]
    write: Callable[[Path], None]


def download(url: str, sha256: str, path: Path) -> None:
    import pooch  # slow to import

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent)
    except OSError as error:
        raise UserError(
            f"Could not download {url}\nYou may be offline. Connect and try again, or save that "
            f"file as {path}."
        ) from error
    except ValueError as error:
        raise UserError(
            f"The download from {url} is not the published file: its checksum differs. "
            "Try again from another network."
        ) from error


def _write_demo(path: Path) -> None:
    if not path.exists():
        write_atomically(path, lambda to: demo.demo_survey().to_csv(to, index=False))


EXAMPLES = {
    "demo": Example(
        "2,200 made-up respondents on a charge for driving into the city centre. Synthetic.",
        "synthetic-congestion-charge.csv",
        demo.OPTIONS,
        _write_demo,
    ),
    "carbon-tax": Example(
        "3,233 Canadians on the carbon tax in 2019, collected by Mildenberger, Lachapelle, "
        "Harrison and Stadelmann-Steffen and prepared by Puelma Touzel and Lachapelle. Downloads "
        "0.7 MB, and the language model if it is not here yet.",
        "carbontax_q3_2019data.csv",
        {
            "title": "Canada's carbon tax, 2019",
            "caption": [
                "agedec=age",
                "prov=province",
                "livingenv=where they live",
                "caruse=car use",
                "partisanship=left-right position",
                "partyvote=party vote",
            ],
            "text": "res",
            "id": "id",
            "stance": "restype",
            "support": "support",
            "oppose": "oppose",
            "covariate": [
                "agedec",
                "sex",
                "prov",
                "livingenv",
                "caruse",
                "partisanship",
                "partyvote",
            ],
        },
        lambda path: download(CARBON_TAX_URL, CARBON_TAX_SHA256, path),
    ),
}
