import numpy as np
import pytest

from engine import Image


@pytest.mark.parametrize("at", [(0, 0), (-9, 5), (200, -100), (255, 255), (256, 0), (-300, 0)])
def test_pasting_gives_pillows_pixels_for_every_pair_of_alphas(at):
    under, over = np.random.default_rng(1).integers(0, 256, (2, 256, 256, 4), np.uint8)
    under[:, :, 3], over[:, :, 3] = np.indices((256, 256))
    under, over = Image(under), Image(over)
    expected = under.to_pillow()
    if -256 < at[0] < 256:
        expected.alpha_composite(over.to_pillow(), at)
    assert np.array_equal(under.pasted(over, at).pixels, expected)
