"""Hub data sets and local Parquet, CSV and JSONL files."""
