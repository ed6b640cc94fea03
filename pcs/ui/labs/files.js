// JupyterLab drops the connection on a message of more than 10 MiB.
const PIECE = 4 * 2 ** 20;

async function upload(model, file) {
  const end = file.size > model.get("_max_bytes") ? 0 : file.size;
  for (let start = 0; start === 0 || start < end; start += PIECE) {
    const piece = await file.slice(start, Math.min(start + PIECE, end)).arrayBuffer();
    model.send({ name: file.name, size: file.size, first: start === 0 }, undefined, [piece]);
  }
}

function render({ model, el }) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const input = make("input", { type: "file", accept: model.get("accept"), hidden: true });
  const button = make("button", { className: "jupyter-widgets jupyter-button widget-button", textContent: model.get("label") });
  button.onclick = () => (input.accept ? input.click() : model.send({}));
  input.onchange = async () => {
    if (input.files.length) await upload(model, input.files[0]);
    input.value = "";
  };
  const download = (message, buffers) => {
    const link = make("a", { href: URL.createObjectURL(new Blob(buffers)), download: message.name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  };
  model.on("msg:custom", download);
  el.append(button, ...(input.accept ? [input] : []));
  return () => model.off("msg:custom", download);
}

export default { render };
