from itertools import count

import pytest


@pytest.fixture
def saved(tmp_path):
    """Writes bytes to a new file, and gives its path."""
    numbers = count()

    def save(data, suffix=".aseprite"):
        file = tmp_path / f"art{next(numbers)}{suffix}"
        file.write_bytes(data)
        return file

    return save
