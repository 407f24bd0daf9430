"""Turn scores, comparisons and findings into verdicts, ranks and reasons. No other stage gives a verdict."""
