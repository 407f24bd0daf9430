"""Write a judged term as text, records and pages."""
