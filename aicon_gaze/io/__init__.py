"""Reading clips and tables, and writing results."""
