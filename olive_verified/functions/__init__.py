"""Function classes, and the estimates by which the algorithm prunes them."""

from olive_verified.functions.interface import Candidate, FunctionClass, Tabulated, VersionSpace
from olive_verified.functions.product import Product
from olive_verified.functions.table import Table

__all__ = ["Candidate", "FunctionClass", "Product", "Table", "Tabulated", "VersionSpace"]
