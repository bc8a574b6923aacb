import pytest

from tests.time_travel import MUSEUM, ROOT, python

EXAMPLES = sorted([*ROOT.glob("examples/[!_]*.py"), *ROOT.glob("examples/*/main.py")])
TARGETS = {name: name for name in ("snake", "invaders", "dungeon")} | {
    path.relative_to(ROOT).as_posix(): path for path in (*EXAMPLES, MUSEUM)
}


@pytest.mark.parametrize("name", TARGETS)
@pytest.mark.slow
def test_a_snapshot_restored_in_a_fresh_process_plays_on_as_the_unbroken_run(name, tmp_path):
    digests = []
    for half, hash_seed in (("unbroken", "1"), ("restored", "2")):
        script = ROOT / "tests" / "fresh_process.py"
        done = python(script, TARGETS[name], half, tmp_path / "snapshot", PYTHONHASHSEED=hash_seed)
        assert done.returncode == 0, done.stderr
        digests.append(done.stdout.split())
    assert digests[0] == digests[1]
    assert len(set(digests[0])) == 11
