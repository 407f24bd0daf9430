"""Running the common encoders on rows that are packed end to end, so that no work is spent on padding."""
