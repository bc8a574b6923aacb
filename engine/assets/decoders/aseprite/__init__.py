"""Aseprite's own files. Only numpy and zlib are needed, so a page reads them too."""
