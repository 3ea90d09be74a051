"""The options of `regress`."""

from cldfdialect._utils.options import Options, Selection, declare_option, options_dataclass
from cldfdialect.analysis.alignment.options import AlignerOptions
from cldfdialect.exceptions import DialectError


@options_dataclass
class PredictorOptions(Options):
    """Options that select the columns of a regression."""

    section = "regression"

    predictors: Selection | None = declare_option(
        "Columns of the site table that may explain the variation, such as Age,Sex. Geography is "
        "included whenever the sites have coordinates.",
        metavar="COLUMNS",
    )
    categorical: Selection | None = declare_option(
        "Those of `predictors` whose numbers are codes for categories.", metavar="COLUMNS"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.categorical is not None and self.predictors is None:
            raise DialectError("`categorical` requires `predictors`.")


@options_dataclass
class RegressOptions(PredictorOptions, AlignerOptions):
    section = "regression"

    response: str | None = declare_option(
        "Model one number for each site instead of the distances: a column, reference (the "
        "distance from `reference`), or a sound pattern such as θ:t (its rate).",
        metavar="COLUMN|reference|PATTERN",
    )
    population: str | None = declare_option(
        "The column of population sizes. It adds the gravity model.", metavar="COLUMN"
    )
    log_population: str | None = declare_option(
        "Like `population`, for a column that already holds logarithms.", metavar="COLUMN"
    )
    permutations: int = declare_option(
        "The number of permutations of each test.", 999, minimum=0, maximum=1_000_000
    )
    table: str | None = declare_option(
        "The main table: the predictors, the features that vary with them, the gravity model, or "
        "the response and its geographic term at each site.",
        fallback="predictors",
        choices=("predictors", "features", "gravity", "sites"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        has_gravity = self.population is not None or self.log_population is not None
        if self.population is not None and self.log_population is not None:
            raise DialectError("Pass `population` or `log_population`, not both.")
        if self.table == "gravity" and not has_gravity:
            raise DialectError("`table='gravity'` requires `population` or `log_population`.")
        if self.table == "sites" and self.response is None:
            raise DialectError("`table='sites'` requires `response`.")
        if self.control is not None and (self.response is not None or self.table == "features"):
            raise DialectError(
                "`control` adjusts only the site distances. Add its column to `predictors`."
            )
        if self.scheduler is not None:
            raise DialectError("dialect.regress does not support `scheduler`. Use `jobs`.")
