"""Course platforms, which say whose each file of an export is."""
