"""Faults that a real server cannot be brought to on demand, met in this process."""

import asyncio
import json
import pickle
from types import SimpleNamespace

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.layers import InMemoryChannelLayer

from editor import gallery, relay
from editor.documents import store
from editor.live import messages, rooms
from editor.live.consumer import ModelConsumer
from editor.live.questions import Questions
from editor.live.viewer import Viewer
from editor.workers import client, dispatch, lane, questions, worker
from editor.workers.marginals import unpack_beliefs
from inference import Network
from inference.network.findings import OneState
from tests.networks import screening

POSITIVE = [OneState(node="Test", state="positive")]


def run(work):
    return asyncio.run(asyncio.wait_for(work, 120))


def lane_without_a_process(deliver):
    own, child = lane.Lane("heavy", deliver), worker.Worker("compiled", "heavy")

    async def call(pickled, abandoned):
        await asyncio.sleep(0)
        return child.run(*pickle.loads(pickled))

    own._child = SimpleNamespace(alive=True, network=Network(), call=call, end=lambda: None)
    return own


def test_a_worker_that_gets_another_digest_for_the_model_still_answers(monkeypatch):
    head = store.Head("model", None, 0, "", screening())
    # What a formula comes to can depend on the processor.
    vars(head.network)["digest"] = "0123456789abcdef"
    monkeypatch.setattr(client, "store", SimpleNamespace(head=lambda _: head))
    monkeypatch.setattr(store, "head", lambda _: store.Head("model", None, 0, "", screening()))

    async def ask(how):
        own, said = lane_without_a_process(lambda r, a: r["deliver"](a)), asyncio.Queue()
        monkeypatch.setattr(dispatch, "ask", lambda r, deliver: own.add({**r, "deliver": deliver}))
        serving = asyncio.create_task(own.serve(after=None))
        if how == "api":
            said.put_nowait((await client.call("model", questions.Click(), lambda _: POSITIVE))[1])
        else:
            query = messages.Query(type="query", seq=1, findings=POSITIVE)
            await Questions(Viewer(head, said.put, None)).ask(query)
        payload = await said.get()
        serving.cancel()
        return payload

    for payload in run(ask("api")), run(ask("socket")):
        assert payload[8:16].hex() == "0123456789abcdef"
        assert unpack_beliefs(payload, gallery.example("screening")).flat[0] == pytest.approx(
            8 / 107
        )


def test_every_sampling_ends_when_more_people_wait_than_a_worker_remembers(monkeypatch):
    steps = [{"outcome": "done", "more": more} for more in (True, True, True, False)]
    compiled = SimpleNamespace(engine=SimpleNamespace(nbytes=0), answers=lambda job: iter(steps))
    monkeypatch.setattr(worker, "Compiled", lambda *_: compiled)
    slots, network = [str(n) for n in range(2 * worker.MOST_SAMPLINGS)], Network()

    async def crowd():
        answers = asyncio.Queue()
        own = lane_without_a_process(lambda r, a: answers.put_nowait((r["slot"], a["more"])))
        for slot in slots:
            request = client.request_for(
                slot, "", network, questions.Job(question=questions.Click())
            )
            own.add(await client.enclosing(request, network))
        serving, heard = asyncio.create_task(own.serve(after=None)), []
        while sum(not more for _, more in heard) < len(slots):
            heard.append(await answers.get())
            assert len(heard) <= 2 * len(steps) * len(slots)
        serving.cancel()
        return heard

    assert [slot for slot, _ in run(crowd())[: len(slots)]] == slots


def test_the_relay_rejoins_even_if_closing_its_connection_fails(monkeypatch):
    class Dead(InMemoryChannelLayer):
        async def new_channel(self):
            raise ConnectionError

        async def flush(self):
            raise TimeoutError

    layers = [InMemoryChannelLayer(), Dead()]
    monkeypatch.setattr(relay.channel_layers, "make_backend", lambda _: layers.pop())

    async def hear():
        own, heard = relay.Relay(), asyncio.Queue()
        own.on("news", heard.put_nowait)
        own.every_tick(lambda: own.broadcast({"type": "news"}))
        async with own.running():
            return await heard.get()

    assert run(hear()) == {"type": "news"}


def test_a_socket_that_fails_is_closed_and_leaves_its_room(monkeypatch):
    monkeypatch.setattr(store, "head", lambda _: store.Head("model", 1, 0, "", screening()))
    monkeypatch.setattr(messages, "table", lambda *_: 1 / 0)
    scope = {"headers": [(b"host", b"localhost")], "url_route": {"kwargs": {"model_id": "model"}}}

    async def visit():
        socket = ApplicationCommunicator(ModelConsumer.as_asgi(), scope)
        await socket.send_input({"type": "websocket.connect"})
        await socket.receive_output(60)
        text = json.dumps({"type": "table", "node": "n"})
        await socket.send_input({"type": "websocket.receive", "text": text})
        closed = await socket.receive_output(60)
        await socket.send_input({"type": "websocket.disconnect", "code": closed["code"]})
        await socket.wait(60)
        return closed["code"]

    assert run(visit()) == 1013
    assert not rooms._rooms
