"""A judged term as text, records and pages."""
