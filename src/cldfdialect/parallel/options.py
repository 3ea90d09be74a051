"""Options for random numbers and parallel execution."""

from typing import TYPE_CHECKING

from cldfdialect._utils.options import (
    Options,
    declare_option,
    options_dataclass,
)

if TYPE_CHECKING:
    from cldfdialect.parallel.execution import ExecutionConfig


@options_dataclass
class ExecutionOptions(Options):
    section = "execution"

    seed: int | None = declare_option("The seed of all random numbers.", fallback=1, minimum=0)
    jobs: int | None = declare_option("The number of threads. Default: all cores.", minimum=1)
    scheduler: str | None = declare_option(
        "The address of a Dask scheduler that runs the heavy steps.", metavar="ADDRESS"
    )

    @property
    def execution(self) -> "ExecutionConfig":
        from cldfdialect.parallel.execution import ExecutionConfig

        device = self.get_value("device") if isinstance(self, DeviceOptions) else "auto"
        return ExecutionConfig(self.get_value("seed"), self.jobs, self.scheduler, device)


@options_dataclass
class DeviceOptions(Options):
    section = "execution"

    device: str | None = declare_option(
        "Where speech models and DTW run. auto is a GPU if torch finds one.",
        fallback="auto",
        choices=("auto", "cpu", "cuda", "mps"),
    )
