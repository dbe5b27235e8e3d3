"""Gets texts to the model and replies back: batches, threads, failures and the count of what was sent."""
