"""Shapes, pairs, contacts, spatial queries, damage and crowds."""
