"""Entities, components, and the queries and tables over them."""
