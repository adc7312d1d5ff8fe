// A list of the files that the kernel holds. Names go in as text, never as markup.

const ROW = `<li><span class="uf-rank"></span><span class="uf-name"></span>
  <progress></progress><span class="uf-size"></span><span class="uf-tools">
  <button type="button" data-step="-1">↑</button><button type="button" data-step="1">↓</button>
  <button type="button" class="uf-remove">✕</button></span>
  <span class="uf-problem" role="alert"></span></li>`;

function fromMarkup(markup) {
  return document.createRange().createContextualFragment(markup).firstElementChild;
}

// Only a change is written, since a screen reader announces each.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function bytes(size) {
  return size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

function newRow({ key, name, role }, sender, home) {
  const row = fromMarkup(ROW);
  const [earlier, later, remove] = row.querySelectorAll("button");
  row.dataset.key = key;
  row.querySelector(".uf-name").textContent = name;
  row.querySelector("progress").ariaLabel = `Upload of ${name}`;
  earlier.title = earlier.ariaLabel = `Move ${name} up`;
  later.title = later.ariaLabel = `Move ${name} down`;
  remove.title = remove.ariaLabel = `Remove ${name}`;
  for (const button of [earlier, later]) {
    button.hidden = role !== "recording";
    button.onclick = () => sender.ask({ do: "move", key, step: Number(button.dataset.step) });
  }
  remove.onclick = () => {
    home.focus();
    sender.ask({ do: "remove", key });
  };
  return row;
}

function updateRow(row, { role, size, received, problem }, rank, count) {
  const [earlier, later] = row.querySelectorAll("button");
  const arriving = received < size && !problem;
  setText(row.querySelector(".uf-rank"), role === "recording" ? `${rank + 1}.` : "");
  setText(row.querySelector(".uf-size"), `${arriving ? `${bytes(received)} of ` : ""}${bytes(size)}`);
  setText(row.querySelector(".uf-problem"), problem && `${problem}.`);
  Object.assign(row.querySelector("progress"), { hidden: !arriving, max: size, value: received });
  earlier.ariaDisabled = rank === 0; // a button that is truly disabled would lose the focus
  later.ariaDisabled = rank === count - 1;
}

// `home` takes the focus from a row that is removed.
function showFiles(list, files, sender, home) {
  const focused = document.activeElement;
  const old = new Map([...list.children].map((row) => [row.dataset.key, row]));
  const rows = files.map((file) => old.get(file.key) ?? newRow(file, sender, home));
  rows.forEach((row, n) => updateRow(row, files[n], n, files.length));
  if (rows.length === old.size && rows.every((row, n) => row === list.children[n])) return;
  list.replaceChildren(...rows);
  if (list.contains(focused)) focused.focus();
}
