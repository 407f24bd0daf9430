"""An ensemble of experts in different kinds of machine code."""
