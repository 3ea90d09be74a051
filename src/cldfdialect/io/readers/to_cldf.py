"""The public function `to_cldf`, which implements `dialect.import`."""

from pathlib import Path

from cldfdialect._utils.options import Pathlike, Selection, document_options
from cldfdialect.exceptions import DialectError
from cldfdialect.io.readers.load import Dataset, get_data_kind, load
from cldfdialect.io.readers.options import LoadOptions, SiteTable
from cldfdialect.io.readers.result import Atlas


@document_options(LoadOptions)
def to_cldf(
    dataset: Dataset,
    output: Pathlike,
    *,
    sites: SiteTable | None = None,
    exclude: Selection | None = None,
    reference: Selection | None = None,
    merge: str | None = None,
    diacritics: str | None = None,
    data: str | None = None,
    transpose: bool = False,
    site_column: str | None = None,
    concept_column: str | None = None,
    form_column: str | None = None,
    ignore_columns: Selection | None = None,
    sheet: str | None = None,
    missing: Selection | None = None,
    encoding: str | None = None,
    xsampa: bool = False,
    profile: Pathlike | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Path:
    """Write a wordlist as a CLDF dataset.

    Parameters
    ----------
    dataset : path or result
        A path, "demo", an installed dataset, "owner/name[@ref]" on GitHub, a URL, a DOI, or the
        result of `load`.
    output : path
        A new or empty directory.
    {options}

    Returns
    -------
    pathlib.Path
        The metadata file of the new dataset.

    Raises
    ------
    DialectError
        If the dataset or an option is invalid.

    Examples
    --------
    >>> import cldfdialect as cd
    >>> cd.to_cldf("demo", "demo-copy").name
    'cldf-metadata.json'
    """
    loaded = load(dataset, **LoadOptions.from_arguments(locals()).get_explicit())
    if not isinstance(loaded, Atlas):
        raise DialectError(
            f"import needs a wordlist, and {loaded.provenance.dataset} holds "
            f"{get_data_kind(loaded)}. Pass the atlas itself."
        )
    return loaded.to_cldf(output)
