import pytest

from editor import addresses
from editor.management.commands import serve

OFFERED = ["http://192.168.1.7:8000", "http://172.17.0.1:8000"]


@pytest.mark.parametrize(
    ("everywhere", "client", "host", "origins"),
    [
        (True, "127.0.0.1", "localhost:8000", OFFERED),
        (False, "127.0.0.1", "localhost:8000", []),
        (True, "172.17.0.1", "localhost:8000", []),
        (True, "127.0.0.1", "models.example.org", []),
    ],
    ids=["served to all", "loopback only", "in a container", "behind a proxy"],
)
def test_links_take_the_network_address_only_where_it_serves_better(
    rf, settings, monkeypatch, everywhere, client, host, origins
):
    settings.LISTENS_EVERYWHERE, settings.ALLOWED_HOSTS = everywhere, ["*"]
    monkeypatch.setattr(addresses, "network_hosts", lambda: ["172.17.0.1", "192.168.1.7"])
    request = rf.get("/new", REMOTE_ADDR=client, HTTP_HOST=host, SERVER_PORT="8000")
    assert addresses.network_origins(request) == origins


@pytest.mark.parametrize(("host", "offered"), [("0.0.0.0", True), ("::", False)])
def test_serve_prints_only_addresses_that_it_listens_on(monkeypatch, capsys, host, offered):
    monkeypatch.setattr(addresses, "network_hosts", lambda: ["192.168.1.7"])
    serve.Command().announce(host, 8000)
    assert (OFFERED[0] in capsys.readouterr().out) == offered
