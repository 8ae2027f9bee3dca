"""What a run says to a reader: the article, the report, the README's findings and the LaTeX tables."""
