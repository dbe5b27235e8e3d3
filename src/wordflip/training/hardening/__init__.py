"""Retraining a classifier on variants of its training rows. One kind of model a file."""

from wordflip.training.hardening.course import CONSISTENCY, FLIPS, RANDOM, RECIPES, Course
from wordflip.training.hardening.rows import Division, divide
from wordflip.training.hardening.trainee import Trainee, retrain, trainee_of
from wordflip.training.hardening.variants import Variant, Variants

__all__ = [
    "CONSISTENCY",
    "FLIPS",
    "RANDOM",
    "RECIPES",
    "Course",
    "Division",
    "Trainee",
    "Variant",
    "Variants",
    "divide",
    "retrain",
    "trainee_of",
]
