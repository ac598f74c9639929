"""The recipe of the judge's network: `python -m recipes.judge SHARED WORK`."""
