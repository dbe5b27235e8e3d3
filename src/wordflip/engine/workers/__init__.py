"""Attacking in several processes, on this machine or on Ray. A run in one process needs none of it."""
