"""Menus, dialogue boxes, text fields and the options screen."""
