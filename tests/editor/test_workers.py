import psutil
import pytest

from tests.editor.sockets import Page
from tests.networks import copy_chain, screening
from tests.server import Server


@pytest.mark.parametrize("mishap", [psutil.Process.kill, psutil.Process.suspend])
def test_a_worker_that_dies_or_hangs_is_replaced_under_an_open_page(tmp_path, mishap):
    with (
        Server(tmp_path) as server,
        Page(server, server.create(screening())) as page,
    ):
        page.ask()
        page.expect("beliefs")
        worker = min(server.workers, key=lambda worker: worker.create_time())
        mishap(worker)
        page.ask(Test="positive")
        assert page.expect("beliefs")["numbers"][0] == pytest.approx(8 / 107)
        assert not worker.is_running()


def test_the_pgmpy_engine_answers_and_its_workers_end_with_the_server(tmp_path):
    with Server(tmp_path, "--engine", "pgmpy") as server:
        answer = server.query(server.create(screening()), Test="positive").json()
        assert answer["marginals"]["Disease"]["yes"] == pytest.approx(8 / 107)
        assert server.query(server.create(copy_chain()), A="y", B="n").status_code == 422
        workers = server.workers
    _, left = psutil.wait_procs(workers, timeout=10)
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)
