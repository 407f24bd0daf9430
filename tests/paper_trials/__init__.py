"""The papers' recipes, run exactly as shipped against a stand-in for the Hugging Face Hub."""
