"""Descriptions of the result tables and their columns, for the CLDF metadata."""

_TABLE_DESCRIPTIONS = {
    "areas": "The size of each area, and how well it stands out.",
    "borrowings": "Forms much closer to a distant area than to their own: loans, relics or slips.",
    "clusters": "The clusters that recur when the data is disturbed.",
    "correspondences": "The sound correspondences that mark each group, best first.",
    "dialectality": "Each site's distance to each reference variety.",
    "features": "The features that belong to each area.",
    "gold": "The agreement of the areas with a given partition.",
    "layers": "The quality of the distances from each layer of the speech model.",
    "linkages": "How well each kind of tree fits the distances.",
    "loadings": "The variants that load on each factor, strongest first.",
    "mds": "How well multidimensional scaling fits the distances.",
    "measures": "The quality of the distances by each measure.",
    "silhouettes": "How well each number of areas fits the distances.",
    "variants": "The forms that much of a group uses, and few sites outside it.",
    "words": "The concepts that are alike within a group, and different outside it.",
}

# A meaning that holds for one table only stands under `table.Column`.
_COLUMN_DESCRIPTIONS = {
    "Alpha": "Cronbach's alpha over the concepts",
    "Area": "The area",
    "Areas": "The number of areas",
    "ARI": "The adjusted Rand index; 1 for the same partition",
    "Between": "The mean distance between the group's forms and the others",
    "Caution": "Why the row may be no finding; empty for a finding",
    "CDistance": "How far two partitions differ on the map; 0 for the same partition",
    "Certainty": "The share of the disturbed runs that keep the site with its area",
    "Chance": "The best score that random groups of this size reach",
    "Characteristicness": "The score, from distinctiveness and representativeness",
    "Concept": "The concept",
    "Concepts": "The number of concepts that show the pair",
    "Context": "The environment that conditions the pair: V vowel, C consonant, # word edge",
    "Cophenetic": "The correlation of the tree's distances with the measured ones",
    "Dimensions": "The number of dimensions",
    "Distinctiveness": "How far this sets the group apart from the other sites",
    "ExampleConcept": "A concept that shows the pair",
    "ExampleInside": "The commonest form for that concept in the group",
    "ExampleOutside": "The commonest form for that concept at the other sites",
    "Explained": "The share of the variance of the distances that is explained",
    "Factor": "The number of the factor",
    "Feature": "The variant or correspondence",
    "FirstP": "The p-value of FirstR",
    "FirstR": "The Mantel correlation with the first measure",
    "Form": "The form",
    "FormOutside": "The commonest form at the other sites",
    "Group": "The area or group of sites",
    "High": "The upper end of the score's 95% interval",
    "Incoherence": "Local incoherence; 0 if each site is most like its nearest neighbours",
    "Inside": "The sound in the group; - is no sound",
    "Layer": "The layer of the speech model",
    "LinearR2": "The share of the variance that geographic distance explains",
    "Linkage": "The rule by which clusters are joined",
    "Loading": "The correlation of the variant with the factor",
    "LogarithmicR2": "The share of the variance that the logarithm of geographic distance explains",
    "Low": "The lower end of the score's 95% interval",
    "MantelP": "The p-value of MantelR",
    "MantelR": "The Mantel correlation with the given distances",
    "Measure": "How the distances were measured",
    "Name": "The name of the concept",
    "NPMI": "The characteristicness of Rubehn, Montemagni & Nerbonne (2024)",
    "Outside": "The corresponding sound at the other sites; - is no sound",
    "P": "The p-value, adjusted over all rows and groups",
    "PSites": "The adjusted p-value against random groups of sites; empty if that test was not run",
    "Partition": "What was scored",
    "RateElsewhere": "How regular the pair is outside its context",
    "RateInContext": "How regular the pair is in its context",
    "RateInside": "The share of this sound or feature in the group",
    "RateOutside": "Its share at the other sites",
    "Representativeness": "How far this holds throughout the group",
    "Sharp": "Whether the border is sharper than a cut through a continuum",
    "Sharpness": "The share of the difference from other areas that lies right at the border",
    "Silhouette": "The mean silhouette of the sites",
    "Site": "The site",
    "Sites": "The sites",
    "SiteShareInside": "The share of the group's sites that have the first sound",
    "SiteShareOutside": "The share of the other sites that have the second sound",
    "SitesInside": "The number of the group's sites that have the concept",
    "SitesOutside": "The number of the other sites that have the concept",
    "Size": "The number of sites",
    "Source": "The area that the form resembles",
    "SourceForm": "The most similar form of that area",
    "Standardised": "Cronbach's alpha with every concept scaled to the same variance",
    "Support": "How well it recurs in the disturbed runs, from 0 to 1",
    "ToArea": "The distance of the form to those of its own area",
    "ToSource": "The distance of the form to those of the source area",
    "Typical": "The sites that are nearest to the rest of the area",
    "UsersInside": "The number of the group's sites that use the form",
    "UsersOutside": "The number of the other sites that use the form",
    "UsualForm": "The most typical form of the site's own area",
    "Variant": "A concept and one of its forms",
    "Within": "The mean distance between the group's forms",
    "areas.Sites": "The number of sites",
    "sites.Factor": "The site's score on this factor",
    "sites.MDS": "The site's place in this dimension of multidimensional scaling",
    "sites.Mean distance": "The site's mean distance to the other sites",
    "sites.Outlier": "Whether the site joined the nearest area without helping to define it",
    "variants.Score": "The mean of representativeness and distinctiveness",
    "words.Form": "The commonest form in the group",
    "words.Score": "Between less Within, in standard deviations of the concept's distances",
}


def describe_table(name: str) -> str:
    return _TABLE_DESCRIPTIONS.get(
        name, f"The table “{name}” of a plugin that the provenance names."
    )


def describe_column(table: str, title: str) -> str:
    if table == "dialectality" and title != "Site":
        return f"The distance to {title}"
    names = (f"{table}.{title.rstrip('0123456789')}", title)
    return next(
        (_COLUMN_DESCRIPTIONS[name] for name in names if name in _COLUMN_DESCRIPTIONS), title
    )
