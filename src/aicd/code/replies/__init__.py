"""The code in a chat model's reply."""
