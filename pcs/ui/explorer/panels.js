// The panels' page: tabs, the slide, and the tools under it.

const TOUR_MS = 15000;
const ERROR_MS = 8000;
const SILENT = "Python is not answering. If this lasts, restart the kernel or reload the page.";

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function render({ model, el: host }) {
  const setup = model.get("_setup");
  const names = setup.labels.map(([name]) => name);
  const link = new Link(model, { onMessage, onSilence: (silent) => setText(note, silent ? SILENT : "") });
  const requests = new Requests(link);
  const controls = new Controls(requests);
  let slide, waiting, drawing, tourTimer, dragged;
  let [drawn, errorUntil] = [0, 0];

  const change = (changes) => requests.add({ changes });
  const step = (by) => change({ panel: names.at((names.indexOf(root.dataset.panel) + by) % names.length) });

  const tabs = setup.labels.map(([panel, label]) => el("button", { onclick: () => change({ panel }) }, label));
  const canvas = el("canvas", { role: "img" });
  const hover = el(".pcs-panels-hover", { hidden: true });
  const note = el(".pcs-panels-note", { role: "status" });
  const profile = el(
    "select",
    { "aria-label": "Profile", onchange: () => change({ profile: profile.value }) },
    model.get("profiles").map((name) => new Option(`Profile: ${name}`, name)),
  );
  profile.hidden = !profile.length;
  const save = el(
    "select",
    { "aria-label": "Save figure", onchange: saveFigure },
    el("option", { value: "", hidden: true }, "Save figure"),
    setup.kinds.map((kind) => new Option(kind.toUpperCase(), kind)),
  );
  const tour = el("button", { onclick: () => setTour(!tourTimer), title: "Show each panel in turn" }, "Tour");
  const root = el(
    ".pcs-panels",
    { "data-drawn": 0, onkeydown: turnPage },
    el("nav", { "aria-label": "Panels" }, tabs),
    el(".pcs-panels-stage", { tabIndex: -1 }, canvas, hover),
    el(
      ".pcs-panels-bar",
      {},
      controls.element,
      el(".pcs-panels-tools", {}, profile, save, tour, el("button", { onclick: toggleFullScreen }, "Full screen")),
      note,
    ),
  );

  function onMessage(message, buffers) {
    if (message.kind === "file" && message.ticket.startsWith(link.prefix)) download(message.name, buffers[0]);
    if (message.kind === "error") {
      setText(note, message.error);
      errorUntil = performance.now() + ERROR_MS;
    }
    if (message.kind !== "slide") return;
    waiting = { message, buffers };
    drawing ??= drawNewest().finally(() => (drawing = null));
  }

  /** Slides that come faster than they can be drawn are skipped. */
  async function drawNewest() {
    while (waiting) {
      const { message, buffers } = waiting;
      waiting = null;
      const next = await unpack(buffers);
      slide?.release();
      slide = next;
      paint(canvas, slide, setup);
      canvas.setAttribute("aria-label", slide.words);
      controls.show(slide.controls);
      tabs.forEach((tab, index) => setPressed(tab, names[index] === message.panel));
      if (profile.value !== message.profile && !requests.busy) profile.value = message.profile;
      if (performance.now() > errorUntil) setText(note, message.note);
      if (root.dataset.panel !== message.panel) hover.hidden = true;
      Object.assign(root.dataset, { panel: message.panel, still: message.still, drawn: ++drawn });
    }
  }

  function saveFigure() {
    link.ask({ kind: "save", format: save.value });
    save.value = "";
  }

  function setTour(on) {
    clearInterval(tourTimer);
    tourTimer = on ? setInterval(() => step(1), TOUR_MS) : null;
    setPressed(tour, on);
  }

  function toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else (root.closest(".pcs-explorer") ?? root).requestFullscreen();
  }

  /** The keys that a presenter's remote sends. */
  function turnPage(event) {
    const by = { PageDown: 1, PageUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    step(by);
  }

  function locate({ offsetX, offsetY }) {
    const at = [offsetX, offsetY].map((offset) => (offset * setup.size[0]) / canvas.clientWidth);
    return [at, cellAt(slide, at)];
  }

  canvas.onpointerdown = (event) => {
    const [at, cell] = locate(event);
    if (!cell || event.button) return;
    dragged = cell.drag ? { target: cell.target, keys: new Set([cell.key]) } : null;
    requests.add({ at });
  };
  canvas.onpointermove = (event) => {
    const [at, cell] = locate(event);
    hover.hidden = !cell;
    canvas.style.cursor = cell ? "pointer" : "";
    if (!cell) return;
    const [left, top, width, height] = cell.area.map((each, index) => `${(100 * each) / setup.size[index % 2]}%`);
    Object.assign(hover.style, { left, top, width, height });
    if (!event.buttons || dragged?.target !== cell.target || dragged.keys.has(cell.key)) return;
    dragged.keys.add(cell.key);
    requests.add({ at });
  };
  canvas.onpointerleave = () => (hover.hidden = true);
  // A visitor who is using a panel keeps it.
  root.onpointerdown = () => tourTimer && setTour(true);

  const resizes = new ResizeObserver(() => slide && paint(canvas, slide, setup));
  resizes.observe(canvas);
  host.append(root);
  change({});
  return () => {
    setTour(false);
    resizes.disconnect();
    link.close();
    slide?.release();
  };
}

export default { render };
