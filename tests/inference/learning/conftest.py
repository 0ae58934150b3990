import pytest

from tests.networks import build, edit


@pytest.fixture
def file(tmp_path):
    def write(content, name="cases.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture(scope="module")
def site():
    network = build(Größe=("élevé bas", "", None), Wet=("true false", "", None))
    ends = {"shallow": (0, 1), "deep": (1, 1000), "abyss": (1000, None)}
    states = [{"name": name, "interval": interval} for name, interval in ends.items()]
    return edit(network, "add_node", name="Depth", states=states)
