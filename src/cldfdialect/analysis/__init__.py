"""From model to model, calling plugins through their interfaces."""
