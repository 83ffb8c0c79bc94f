"""`keylint audit` on a real Redis Cluster of three nodes."""

import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from harness import KEYLINT, LOOPBACK, Project, Server, free_port
from live import call, found, orders, pipeline, redis_with, refusal, store, wait_until, write_shop

SLOTS_EACH = 5462
PLANTED = ["orders:v3:1", "t:1:orders:v2:1"]


@pytest.fixture
def nodes(project: Project, tmp_path: Path) -> Iterator[list[Server]]:
    write_shop(project)
    with ExitStack() as stack:
        started: list[Server] = []
        for number in range(3):
            bus = str(free_port())
            options = [
                "--cluster-enabled",
                "yes",
                "--cluster-config-file",
                f"{number}.conf",
                "--cluster-port",
                bus,
            ]
            node = stack.enter_context(redis_with(tmp_path, *options))
            call(node, "CLUSTER", "SET-CONFIG-EPOCH", number + 1)
            call(
                node,
                "CLUSTER",
                "ADDSLOTSRANGE",
                number * SLOTS_EACH,
                min((number + 1) * SLOTS_EACH, 16384) - 1,
            )
            call(node, "ACL", "SETUSER", "auditor", "on", ">word", "~*", "+@read", "+cluster|slots")
            for earlier in started:
                call(earlier, "CLUSTER", "MEET", LOOPBACK, node.port, bus)
            started.append(node)
        wait_until(lambda: all(b"cluster_state:ok" in call(node, "CLUSTER", "INFO") for node in started))
        keys = [*orders(3000), *PLANTED]
        slots = pipeline(started[0], (["CLUSTER", "KEYSLOT", key] for key in keys))
        for number, node in enumerate(started):
            store(node, (key for key, slot in zip(keys, slots, strict=True) if slot // SLOTS_EACH == number))
        yield started


def test_every_node_is_read_once_from_any_of_them(project: Project, nodes: list[Server]) -> None:
    url = nodes[1].url.replace("://", "://auditor:word@")
    report = project.json("audit", url, "--verify", "echo value", status=1)
    assert found(report) == {
        ("half-migrated", "orders:v3:{order_id}"),
        ("old-version", "t:{tenant_id}:orders:v2:{order_id}"),
    }
    assert report["audit"]["servers"] == [f"{LOOPBACK}:{node.port}" for node in nodes]
    assert (report["audit"]["keys"], report["audit"]["verified"]) == (3002, 100)
    assert project.json("audit", nodes[0].url, nodes[2].url)["audit"]["keys"] == 3002
    assert 650 < project.json("audit", url, "--sample", "25")["audit"]["keys"] < 850

    call(nodes[1], "ACL", "SETUSER", "auditor", "-cluster|slots")
    assert "may not run CLUSTER SLOTS" in refusal(project, url)


def test_a_lost_node_or_slot_is_an_error(project: Project, nodes: list[Server]) -> None:
    with suppress(ConnectionError):
        call(nodes[2], "SHUTDOWN", "NOSAVE")
    assert f"{nodes[2].port}: cannot connect" in refusal(project, nodes[0].url)
    call(nodes[0], "CLUSTER", "DELSLOTS", 0)
    assert "16383 of its 16384 slots" in refusal(project, nodes[0].url)


def test_a_slot_that_moves_in_mid_scan_is_an_error(project: Project, nodes: list[Server]) -> None:
    slot = next(slot for slot in range(SLOTS_EACH) if not call(nodes[0], "CLUSTER", "COUNTKEYSINSLOT", slot))
    owner = call(nodes[1], "CLUSTER", "MYID")
    command = [str(KEYLINT), "audit", nodes[0].url, "--rate", "500"]
    with subprocess.Popen(command, cwd=project.root, stderr=subprocess.PIPE, text=True) as audit:
        wait_until(lambda: b"cmdstat_scan" in call(nodes[0], "INFO", "commandstats"))
        audit.send_signal(signal.SIGSTOP)
        for node in nodes:
            call(node, "CLUSTER", "SETSLOT", slot, "NODE", owner)
        audit.send_signal(signal.SIGCONT)
        message = audit.communicate()[1]
    assert audit.returncode == 2 and "slots moved during the scan" in message
