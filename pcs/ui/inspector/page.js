// Sends each `data-do` to Python, and puts the HTML that comes back in its `data-region`.

const SHELL = `
  <div data-region="top"></div><main data-region="body"></main>
  <dialog tabindex="-1"><div class="sheet"><div data-region="detail"></div><div class="evidence"></div></div></dialog>
  <div class="working pcs-card" role="status" hidden><p></p><progress></progress><button>Stop</button></div>
  <div class="toast" role="alert" hidden></div>`;
const SILENT = "Python is busy or not answering. If this lasts, reload the page.";
const PANELS_AFTER_MS = 150; // so that marking in a hurry does not wait for evidence

function render({ model, el: host }) {
  const root = Object.assign(document.createElement("div"), { className: "pcs-inspector", innerHTML: SHELL });
  const [dialog, evidence, working, toast] = ["dialog", ".evidence", ".working", ".toast"].map((each) => root.querySelector(each));
  const link = new Link(model, { onMessage, onSilence: (silent) => tell(silent ? SILENT : "", true) });
  const pictures = new Pictures(root, link);
  const queue = [];
  let sending = null;
  let opened, panelsTimer, panelsView, stopped, pressed;

  /** One request at a time. A slider's newer value replaces the one that still waits. */
  function ask(request) {
    if (queue.at(-1)?.quick) queue.pop();
    queue.push(request);
    root.dataset.busy = true;
    sending ??= (async () => {
      while (queue.length) await link.ask(queue.shift());
      sending = null;
      root.dataset.busy = false;
    })();
  }

  function onMessage(message, buffers) {
    if (!message.ticket?.startsWith(link.prefix)) return;
    message.buffers = buffers;
    if (message.opened !== undefined && message.opened !== opened) pictures.forget();
    opened = message.opened ?? opened;
    if (message.error || message.said) tell(message.error || message.said, Boolean(message.error));
    if (message.progress) ask({ action: "show" });
    if (message.progress || message.regions || message.error) showProgress(message.progress);
    if (message.regions?.body && pressed) pressed.then(() => place(message.regions));
    else if (message.regions) place(message.regions);
    if (message.download) download(message.download, buffers[0]);
    if (message.panels) embedPanels(message.panels);
    if ("evidence" in message) {
      dialog.classList.toggle("bare", !message.evidence);
      evidence.classList.add("stale");
      clearTimeout(panelsTimer);
      if (message.evidence) panelsTimer = setTimeout(() => ask({ action: "frame_panels" }), PANELS_AFTER_MS);
    }
  }

  function place(regions) {
    const focused = root.contains(document.activeElement) ? document.activeElement : null;
    const shown = root.querySelector(".monitor img[src]")?.src;
    const typed = root.querySelector('input[name="name"]')?.value;
    for (const [name, html] of Object.entries(regions)) {
      const region = root.querySelector(`[data-region="${name}"]`);
      if (region) region.innerHTML = html;
    }
    if (typed) root.querySelector('input[name="name"]')?.setAttribute("value", typed);
    // The last picture stays until the next has come, so that scrubbing does not flicker.
    if (shown && regions.moment) root.querySelector(".monitor img")?.setAttribute("src", shown);
    if (regions.detail && !dialog.open) dialog.showModal();
    if (regions.detail) dialog.focus();
    else if (regions.detail === "") dialog.close();
    const again = focused?.id ? `#${CSS.escape(focused.id)}` : focused?.name && `[name="${focused.name}"]`;
    if (again && !focused.isConnected && !dialog.open) root.querySelector(again)?.focus({ preventScroll: true });
    if (regions.body && root.getBoundingClientRect().top < 0 && focused?.closest(".pager, tr")) root.scrollIntoView();
    pictures.fill(() => sending);
  }

  async function embedPanels(id) {
    panelsView ??= model.widget_manager.get_model(id).then((panels) => model.widget_manager.create_view(panels));
    const { el } = await panelsView;
    if (!el.isConnected) evidence.append(el);
    evidence.classList.remove("stale");
  }

  function tell(text, wrong) {
    Object.assign(toast, { textContent: text, hidden: !text, className: wrong ? "toast wrong" : "toast" });
    (dialog.open ? dialog : root).append(toast);
  }

  function showProgress(progress) {
    working.hidden = !progress;
    if (!progress) return;
    dialog.close();
    working.firstChild.textContent = progress.text;
    if (progress.share === null) working.querySelector("progress").removeAttribute("value");
    else working.querySelector("progress").value = progress.share;
  }

  function download(name, content) {
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  async function upload(files, compare = false) {
    stopped = false;
    for (const [index, [name, file]] of files.entries()) {
      showProgress({ text: `Reading file ${index + 1} of ${files.length}`, share: index / files.length });
      let reply = await link.ask({ action: "drop", arguments: { name, size: file.size, first: !index } });
      if (reply && !reply.error) reply = await link.upload(file).catch(() => tell(`Cannot read ${name}.`, true));
      if (stopped || !reply || reply.error) return showProgress(null);
    }
    ask({ action: "dropped", arguments: { compare } });
  }

  /** A control's own value joins the arguments, under its name. */
  function act(element, fields = [], quick = false) {
    const request = JSON.parse(element.dataset.do);
    for (const field of fields) {
      if (field.name) request.arguments[field.name] = field.type === "checkbox" ? field.checked : field.value;
    }
    tell("");
    ask({ ...request, quick });
  }

  // Leaving a field sends its value, and the answer must not replace the button or handle that is being pressed.
  root.onpointerdown = ({ target }) => {
    if (!target.closest("button, a, [data-side]")) return;
    pressed = new Promise((resolve) => {
      for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, () => setTimeout(resolve), { once: true });
    }).then(() => (pressed = null));
  };

  const ours = (event) => !evidence.contains(event.target);
  root.onclick = (event) => {
    const element = event.target.closest("[data-do]");
    if (event.target === toast) tell("");
    else if (event.target === dialog) ask({ action: "frame_close" });
    else if (element && !element.matches("form, select, option, input")) act(element);
  };
  root.onsubmit = (event) => {
    event.preventDefault();
    act(event.target, event.target.elements);
  };
  root.onchange = ({ target }) => {
    if (target.type === "file") {
      upload([...target.files].map((file) => [file.webkitRelativePath || file.name, file]), "compare" in target.dataset);
    } else if (target.selectedOptions?.[0].dataset.do) act(target.selectedOptions[0]);
    else if (target.dataset.do && target.name !== "cursor") act(target, [target]);
  };
  root.oninput = ({ target }) => {
    if (target.type !== "range" || !target.dataset.do) return;
    if (target.dataset.side) {
      const share = (target.value - target.min) / (target.max - target.min);
      target.parentElement.style.setProperty(`--${target.dataset.side}`, `${100 * share}%`);
      root.querySelector(`#limit-${target.dataset.side}`).value = target.value;
    }
    act(target, [target], true);
  };
  root.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = event.target.matches("input, select") && event.key !== "Escape";
    const keyed = dialog.open && !typing && [...dialog.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key.toLowerCase());
    const element = keyed || (event.key === "Enter" && ours(event) && event.target.matches("[tabindex][data-do]") && event.target);
    if (!element) return;
    event.preventDefault();
    event.stopPropagation(); // JupyterLab has shortcuts of its own
    if (!event.repeat || !sending) act(element);
  };
  working.querySelector("button").onclick = () => {
    stopped = true;
    ask({ action: "stop" });
  };
  // On its own page, a file dropped beside the widget would otherwise replace the page.
  const target = document.body.dataset.page === "inspector" ? document.documentElement : root;
  target.ondragover = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    root.classList.add("dropping");
  };
  target.ondragleave = () => root.classList.remove("dropping");
  target.ondrop = async (event) => {
    event.preventDefault();
    root.classList.remove("dropping");
    upload(await droppedFiles(event.dataTransfer));
  };

  root.dataset.lmSuppressShortcuts = true;
  host.append(root);
  showProgress({ text: "Opening", share: null });
  ask({ action: "show" });
  return () => {
    link.close();
    pictures.forget();
    panelsView?.then((view) => view.remove());
  };
}

export default { render };
