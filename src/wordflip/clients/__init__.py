"""Talking to services: keys, limits and retries, and the HTTP and chat clients that use them."""
