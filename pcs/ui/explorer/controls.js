// The open panel's sliders and buttons, and the way their changes reach Python.

/** Sends requests one at a time. While one is under way, a slider's newer value replaces its older one. */
class Requests {
  constructor(link) {
    Object.assign(this, { link, queue: [], busy: false });
  }

  async add(request, replaces) {
    if (replaces && this.queue.at(-1)?.replaces === replaces) this.queue.pop();
    this.queue.push({ request, replaces });
    if (this.busy) return;
    this.busy = true;
    while (this.queue.length) await this.link.ask({ kind: "change", ...this.queue.shift().request });
    this.busy = false;
  }
}

class Controls {
  constructor(requests) {
    Object.assign(this, { requests, element: el(".pcs-panels-controls"), labels: "", updates: [] });
  }

  /** Elements are kept while the panel stays, so that a live frame does not take a slider from the hand. */
  show(controls) {
    const labels = controls.map(({ label }) => label).join();
    if (labels !== this.labels) {
      this.labels = labels;
      this.element.replaceChildren();
      this.updates = controls.map((control) => (control.range ? this.slider(control) : this.button(control)));
    }
    controls.forEach((control, index) => this.updates[index](control));
  }

  slider({ name, label, range: [min, max, step] }) {
    const input = el("input", { type: "range", min, max, step, "aria-label": label });
    const output = el("b");
    const write = () => setText(output, Number(input.value).toFixed(step < 1 ? 2 : 0));
    input.oninput = () => {
      write();
      this.requests.add({ changes: { [name]: Number(input.value) } }, name);
    };
    this.element.append(el("label", {}, label, input, output));
    return ({ value }) => {
      if (this.requests.busy && input === document.activeElement) return;
      if (Number(input.value) !== value) input.value = value;
      write();
    };
  }

  button({ label }) {
    const button = el("button", {}, label);
    this.element.append(button);
    return ({ changes, on }) => {
      button.onclick = () => this.requests.add({ changes });
      setPressed(button, on);
    };
  }
}

// These run on every frame, and writing even the same value makes the browser lay the page out again.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function setPressed(button, pressed) {
  if (button.getAttribute("aria-pressed") !== String(pressed)) button.setAttribute("aria-pressed", pressed);
}
