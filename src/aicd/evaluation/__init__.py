"""Evaluate, audit and compare detectors on labelled data."""
