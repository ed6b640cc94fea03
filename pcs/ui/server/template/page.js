// Ties a page to its kernel: frees the kernel on leaving, and starts afresh when it is gone.
(() => {
  const CHECK_MS = 2000;
  const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const offline = document.getElementById("pcs-offline");
  let misses = 0;
  let leaving = false;

  async function watch() {
    const reply = await fetch(`/api/kernels/${kernelId}`, { cache: "no-store" }).catch(() => null);
    if (leaving) return;
    if (reply && (reply.status === 404 || reply.status === 403)) return location.reload();
    misses = reply ? 0 : misses + 1;
    offline.hidden = misses < 2;
    setTimeout(watch, CHECK_MS);
  }
  setTimeout(watch, CHECK_MS);

  // Voila frees the kernel at beforeunload, which phones do not fire; a reload then would undo the leaving.
  addEventListener("beforeunload", () => (leaving = true));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  addEventListener("pagehide", () => navigator.sendBeacon(`/voila/api/shutdown/${kernelId}`));
})();
