"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

ModelFolder = Annotated[
    Path | None, Option("--model", metavar="FOLDER", help="A model folder. Default: English.")
]
Fast = Annotated[
    bool, Option("--fast", help="Use the static English model: faster, and less accurate.")
]
ParserName = Annotated[
    str | None, Option("--parser", metavar="NAME", help="A spaCy pipeline's name or folder.")
]
CompositionName = Annotated[
    str | None,
    Option(
        "--composition",
        metavar="NAME",
        help="roles, plf, additive, multiplicative, full-additive, lexical-function, dual-space, "
        "or module:object. Default: the model's best.",
    ),
]
Structure = Annotated[
    float | None, Option("--structure", help="From 0 (topic alone) to 1 (roles dominate).")
]
Workers = Annotated[
    int | None, Option("--workers", min=1, help="Processes to use. Default: one for each core.")
]
Out = Annotated[
    Path | None, Option("--out", metavar="FILE", help="Write here, not to standard output.")
]
Json = Annotated[bool, Option("--json", help="Write JSON.")]
Encoding = Annotated[
    str | None, Option("--encoding", metavar="NAME", help="The input's encoding, such as cp1252.")
]
Columns = Annotated[
    str | None,
    Option("--columns", metavar="A,B", help="The columns to read, by name or by number from 1."),
]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, not on this machine."),
]
