"""Figures and widgets: plain functions from result tables. They estimate nothing."""
