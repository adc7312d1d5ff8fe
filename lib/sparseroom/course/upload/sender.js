// Sends files to the kernel in pieces, since a Jupyter server drops any message over 10 MB.

const PIECE = 2 ** 19; // bytes
const BATCH = 8 * PIECE; // sent before the kernel must answer, so that no memory fills up
const PATIENCE = 2000; // milliseconds between pings

const newKey = () => Math.random().toString(36).slice(2);

class Sender extends EventTarget {
  constructor(model) {
    super();
    Object.assign(this, { model, queue: Promise.resolve(), unanswered: false });
  }

  // Resolves when the kernel has dealt with this request and all before it.
  ask(request) {
    this.model.send(request);
    return this.caughtUp();
  }

  // Messages keep their order, so the answer to a ping shows what became of the earlier ones.
  async caughtUp() {
    const { promise, resolve } = Promise.withResolvers();
    const pings = new Set();
    const ping = () => {
      const key = newKey();
      pings.add(key);
      this.setUnanswered(pings.size > 1);
      this.model.send({ do: "ping", ping: key });
    };
    const listen = () => pings.has(this.model.get("state").ping) && resolve();
    this.model.on("change:state", listen);
    const timer = setInterval(ping, PATIENCE);
    ping();
    await promise;
    clearInterval(timer);
    this.model.off("change:state", listen);
    this.setUnanswered(false);
  }

  setUnanswered(unanswered) {
    this.unanswered = unanswered;
    this.dispatchEvent(new Event("change"));
  }

  add(field, files) {
    for (const file of files) {
      const key = newKey();
      this.model.send({ do: "add", key, field, name: file.name, size: file.size });
      this.queue = this.queue
        .then(() => this.upload(key, file))
        .catch(() => this.ask({ do: "abandon", key })); // the file has changed, or gone
    }
  }

  // Each batch starts from what the kernel has, so a broken connection loses nothing.
  async upload(key, file) {
    for (;;) {
      await this.caughtUp();
      const held = this.model.get("state").files.find((entry) => entry.key === key);
      if (!held || held.problem || held.received === file.size) return;
      const stop = Math.min(held.received + BATCH, file.size);
      for (let start = held.received; start < stop; start += PIECE) {
        const piece = await file.slice(start, start + PIECE).arrayBuffer();
        this.model.send({ do: "append", key, start }, undefined, [piece]);
      }
    }
  }
}
