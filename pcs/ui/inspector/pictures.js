// Thumbnails, fetched a few at a time after their tiles are shown, and files dropped on the page.

const PICTURES_AT_ONCE = 4;
const PICTURES_KEPT = 600;

class Pictures {
  constructor(root, link) {
    Object.assign(this, { root, link, urls: new Map(), fetching: false });
  }

  /** Gives each waiting image its picture; `pause` lets the analyst's own requests go first. */
  async fill(pause) {
    let waiting = this.showKnown();
    if (this.fetching) return;
    this.fetching = true;
    while (waiting.length) {
      await pause();
      const urls = this.urls;
      const side = this.side(waiting[0]);
      const images = waiting.filter((image) => this.side(image) === side).slice(0, PICTURES_AT_ONCE);
      const numbers = images.map((image) => Number(image.dataset.picture));
      const reply = await this.link.ask({ kind: "pictures", numbers, side });
      if (!reply || reply.error) break;
      reply.buffers.forEach((jpeg, index) =>
        urls.set(this.key(images[index]), jpeg.byteLength ? URL.createObjectURL(new Blob([jpeg])) : ""),
      );
      for (const key of [...urls.keys()].slice(0, -PICTURES_KEPT)) this.drop(key);
      waiting = this.showKnown();
    }
    this.fetching = false;
  }

  showKnown() {
    return [...this.root.querySelectorAll("img[data-picture]:not(.filled)")].filter((image) => {
      const url = this.urls.get(this.key(image));
      if (url === undefined) return true;
      image.classList.add("filled");
      if (url) image.src = url;
      else image.outerHTML = '<span class="none">The picture is gone, or has changed</span>';
      return false;
    });
  }

  side = (image) => Number(image.dataset.side ?? 280);
  key = (image) => `${image.dataset.picture}/${this.side(image)}`;

  drop(key) {
    URL.revokeObjectURL(this.urls.get(key));
    this.urls.delete(key);
  }

  forget() {
    for (const key of [...this.urls.keys()]) this.drop(key);
    this.urls = new Map();
  }
}

/** [name, file] for all that was dropped, folders' contents included. */
async function droppedFiles(transfer) {
  const found = [];
  const call = (start) => new Promise((resolve, reject) => start(resolve, reject));
  async function walk(entry) {
    if (entry.isFile) return found.push([entry.fullPath, await call(entry.file.bind(entry))]);
    const reader = entry.createReader();
    for (let some; (some = await call(reader.readEntries.bind(reader))).length; ) {
      for (const each of some) if (!each.name.startsWith(".")) await walk(each);
    }
  }
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  if (!entries.every(Boolean)) return [...transfer.files].map((file) => [file.name, file]);
  for (const entry of entries) await walk(entry);
  return found;
}
