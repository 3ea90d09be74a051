"""Output of predictions as a table and as text."""

from cldfdialect.analysis.prediction.model import Predictions
from cldfdialect.exceptions import format_count
from cldfdialect.io.writers.text import format_table, wrap_paragraph
from cldfdialect.model.table import Table

GAP_COLUMNS = ("Site", "Concept", "Form", "Confidence")
IRREGULAR_COLUMNS = (*GAP_COLUMNS, "Attested", "Irregularity")
MAX_PRINTED_ROW_COUNT = 20


def build_prediction_table(predictions: Predictions) -> Table:
    columns = GAP_COLUMNS if predictions.table == "gaps" else IRREGULAR_COLUMNS
    return Table(columns, [row[: len(columns)] for row in predictions.rows])


def format_predictions(predictions: Predictions) -> str:
    """Format a summary and the first rows, with the concepts' names."""
    rows, provenance = predictions.rows, predictions.provenance
    title = provenance.steps["predict"].get("targets", provenance.title)
    if not rows:
        return wrap_paragraph(f"{title} has no gaps to predict.")
    if predictions.table == "gaps":
        heading = f"Predicted forms for {format_count(len(rows), 'gap')} in {title}."
        legend = ""
    else:
        heading = f"The attested forms of {title}, the most irregular first."
        legend = (
            "Form is what the other sites predict. Irregularity measures, in bits, how much "
            "better a random error explains the least expected sound of Attested than the "
            "correspondences do. "
        )
        rows = [row for row in rows if row.form != row.attested]
    legend += (
        "Confidence is the probability that Form is exactly right. Of "
        f"{predictions.training_form_count:,} attested forms, each predicted from the "
        f"correspondences in the other concepts, {predictions.accuracy:.0%} are exactly right."
    )
    columns = build_prediction_table(predictions).columns
    printed = [
        row._replace(concept=predictions.concept_names[row.concept])[: len(columns)]
        for row in rows[:MAX_PRINTED_ROW_COUNT]
    ]
    blocks = [wrap_paragraph(heading), format_table(Table(columns, printed), 2)]
    if len(printed) < len(predictions.rows):
        blocks.append(
            f"Showing {len(printed)} of {len(predictions.rows):,} forms. "
            "The TSV, JSON and xlsx output have all."
        )
    return "\n\n".join([*blocks, wrap_paragraph(legend)])
