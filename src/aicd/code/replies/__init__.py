"""Extract source code from a chat model's reply."""
