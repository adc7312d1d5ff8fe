// The form's half in the browser. It shows the kernel's state, and so a reload changes nothing.

const FORM = `<div class="upload-form" data-lm-suppress-shortcuts>
  <fieldset name="recordings"><legend>Recordings</legend><ol></ol>
    <p><button type="button" class="uf-button">Add recordings</button>
    <input type="file" multiple hidden>
    <small>The first sets the time, and the others are brought to it. <span></span></small></p>
  </fieldset>
  <fieldset name="setup"><legend>Setup, if you have one</legend><ul></ul>
    <p><button type="button" class="uf-button">Add a setup</button>
    <input type="file" multiple hidden>
    <small>A TOML file, a sheet of positions, or a TOML file and the sheet that it names.</small></p>
  </fieldset>
  <div class="uf-choices">
    <label>Device <select name="device"></select></label>
    <label>Channels <input name="channels" placeholder="all, or such as 2,3,4,5"></label>
    <label>Talkers <select name="talkers"></select></label>
  </div>
  <p><button type="button" class="uf-button uf-separate">Separate</button>
    <progress aria-label="Progress" hidden></progress><span role="status"></span></p>
  <p class="uf-error" role="alert"></p>
  <div class="uf-result"></div>
</div>`;

function connectFiles(fieldset, sender) {
  const picker = fieldset.querySelector("input");
  fieldset.querySelector(".uf-button").onclick = () => picker.click();
  picker.onchange = () => {
    sender.add(fieldset.name, picker.files);
    picker.value = ""; // so that the same file can be chosen again, once it is mended
  };
}

function connectChoice(field, options, sender) {
  for (const [value, label] of options ?? []) field.add(new Option(label, value));
  field.oninput = () => sender.ask({ do: "choose", field: field.name, value: field.value });
}

function statusOf({ progress, waiting, files, result }, unanswered) {
  if (progress) return `${progress.step}…`;
  if (unanswered) return "Waiting for the kernel, which is busy or out of reach…";
  const late = files.find((file) => file.received < file.size);
  if (waiting && late) return `Waiting for '${late.name}' to arrive…`;
  return result ? "Done." : "";
}

function showProgress(bar, progress) {
  bar.hidden = !progress;
  if (progress?.share == null) bar.removeAttribute("value"); // a step of unknown length
  else bar.value = progress.share;
}

function show(form, state, sender) {
  for (const fieldset of form.querySelectorAll("fieldset")) {
    const belongs = ({ role }) => (role === "recording") === (fieldset.name === "recordings");
    const [list, add] = ["ol, ul", ".uf-button"].map((part) => fieldset.querySelector(part));
    showFiles(list, state.files.filter(belongs), sender, add);
    fieldset.disabled = Boolean(state.progress);
  }
  for (const field of form.querySelectorAll(".uf-choices [name]")) {
    if (field !== document.activeElement) field.value = state.choices[field.name];
    field.disabled = Boolean(state.progress);
  }
  showProgress(form.querySelector("p > progress"), state.progress);
  setText(form.querySelector("[role=status]"), statusOf(state, sender.unanswered));
  setText(form.querySelector(".uf-error"), state.error);
}

function connectSeparate(button, model, sender) {
  let asking = false;
  const update = () => (button.ariaDisabled = asking || model.get("state").waiting);
  button.onclick = async () => {
    if (button.ariaDisabled === "true") return;
    asking = true;
    update();
    await sender.ask({ do: "separate", server_root: server.serverRoot ?? "" });
    asking = false;
    update();
  };
  model.on("change:state", update);
  update();
}

// The view is replaced only for a new result, so that nothing else stops the sound.
function connectResult(place, model, signal) {
  let shown, leaving;
  const update = () => {
    const { result } = model.get("state");
    if (result?.path === shown) return;
    shown = result?.path;
    leaving?.abort();
    leaving = new AbortController();
    place.replaceChildren();
    if (result) showResult(place, result, AbortSignal.any([signal, leaving.signal]));
  };
  model.on("change:state", update);
  update();
}

function render(model, el, sender, signal) {
  const form = fromMarkup(FORM);
  const offered = model.get("offered");
  form.querySelector("small span").textContent = offered.limits;
  for (const fieldset of form.querySelectorAll("fieldset")) connectFiles(fieldset, sender);
  for (const field of form.querySelectorAll(".uf-choices [name]")) {
    connectChoice(field, offered[field.name], sender);
  }
  connectSeparate(form.querySelector(".uf-separate"), model, sender);
  connectResult(form.querySelector(".uf-result"), model, signal);
  const update = () => show(form, model.get("state"), sender);
  model.on("change:state", update);
  sender.addEventListener("change", update, { signal });
  update();
  el.append(form);
}

// One sender serves every view of the form in this page.
export default () => {
  let sender;
  return {
    initialize({ model }) {
      sender = new Sender(model);
      model.send({ do: "open" });
    },
    render: ({ model, el, signal }) => render(model, el, sender, signal),
  };
};
