"""Runs searches against a model, and keeps the promises about budgets, seeds and flips."""

from wordflip.engine.dispatch.ledger import Ledger
from wordflip.engine.dispatch.remote import dispatching
from wordflip.engine.kit import Kit
from wordflip.engine.labels import LabelMatcher
from wordflip.engine.rules import Rules, check_count
from wordflip.engine.session import Session
from wordflip.engine.workers.crew import Staffing

__all__ = ["Kit", "LabelMatcher", "Ledger", "Rules", "Session", "Staffing", "check_count", "dispatching"]
