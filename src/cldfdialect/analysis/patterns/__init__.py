"""Sound patterns in alignments: natural classes, matching, and the search for environments."""
