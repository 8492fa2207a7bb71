"""Tasks on a Dask cluster."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from secrets import token_hex

from distributed import Client, Worker, WorkerPlugin
from distributed.comm import connect

from precompute.errors import UserError
from precompute.run.tasks import Inputs
from precompute.run.workers import Workers, receive, run_received

PATIENCE_SECONDS = 15


class Delivery(WorkerPlugin):
    """The scheduler hands this to each worker once, and to any that joins or restarts later."""

    def __init__(self, inputs: Inputs) -> None:
        self.name, self.inputs = f"stancetree-{token_hex(6)}", inputs

    def setup(self, worker: Worker) -> None:
        receive(self.name, self.inputs)

    def teardown(self, worker: Worker) -> None:
        receive(self.name, None)


async def _greet(address: str) -> None:
    """A client waits forever on a port that is open but no scheduler's, such as its web page's."""
    connection = await asyncio.wait_for(connect(address), PATIENCE_SECONDS)
    await connection.close()


@contextmanager
def cluster(inputs: Inputs, address: str) -> Iterator[Workers]:
    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread has a loop running
            thread.submit(asyncio.run, _greet(address)).result()
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(
            f"No Dask scheduler answers at {address!r}. Start it, or check --scheduler; its port "
            "is usually 8786."
        ) from error
    delivery = Delivery(inputs)
    with client:
        try:
            client.wait_for_workers(1, PATIENCE_SECONDS)
            client.register_plugin(delivery)
        except (TimeoutError, ImportError) as error:
            raise UserError(
                f"The scheduler at {address!r} has no worker with stancetree installed. Start one "
                f"with `dask worker {address}`."
            ) from error
        try:
            threads = sum(client.nthreads().values())
            yield Workers(
                threads,
                lambda task, _: client.submit(run_received, delivery.name, task, pure=False),
            )
        finally:
            if client.status == "running":
                client.unregister_worker_plugin(delivery.name)
