import asyncio

from pcs.ui.server import kernels


def test_a_kernel_ends_once_its_page_is_gone_for_good_even_if_busy(monkeypatch, tmp_path):
    monkeypatch.setattr(kernels, "RECONNECT_SECONDS", 0)

    async def story():
        specs = kernels.OwnKernelSpecManager()
        manager = kernels.PageKernelManager(kernel_spec_manager=specs, connection_dir=str(tmp_path))
        kernel_id = await manager.start_kernel()
        kernel, alive = manager.get_kernel(kernel_id), []
        kernel.shutdown_wait_time = 0.2
        try:
            for event in (lambda _: None, manager.notify_connect, manager.notify_disconnect):
                event(kernel_id)
                kernel.execution_state = "busy"
                await manager.cull_kernel_if_idle(kernel_id)
                alive.append(await kernel.is_alive())
        finally:
            await manager.shutdown_all(now=True)
        return alive

    assert asyncio.run(story()) == [True, True, False]
