// The layout editor's floor plan. Python hears of a move once, when the marker is released.
// Until Python has answered, the plan keeps to its own copy of the room and the layout.

const SPAN = 320; // drawing units along the room's longer side
const MARGIN = 14;
const WALL_GAP = 0.05; // metres that a microphone keeps from a wall
const KEY_STEP = 0.05; // metres that an arrow key moves a microphone
const NOUNS = { mics: "microphone", talkers: "talker" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function assign(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
}

function draw(parent, tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  assign(node, attributes);
  return parent.appendChild(node);
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const least = (items, cost) => items.reduce((a, b) => (cost(b) < cost(a) ? b : a));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function render({ model, el }) {
  let length, width, scale; // the playground moves the walls
  const cell = model.get("cell");
  let layout, size, cells; // the copy
  const points = (kind) => layout[kind];
  const sender = String(Math.random()); // one model may have several views
  const unsent = [];
  let awaiting = false;
  let held = false; // whether a marker is being dragged

  const svg = draw(el, "svg", {
    class: "floor-plan",
    style: "width:100%;max-width:350px;background:white;touch-action:none;user-select:none",
    role: "group",
  });
  const grid = draw(svg, "path", { stroke: "#ccc" });
  const walls = draw(svg, "rect", { fill: "none", stroke: "#222", "stroke-width": 3 });
  const groups = { talkers: draw(svg, "g", {}), mics: draw(svg, "g", {}) };

  function drawRoom() {
    [length, width] = size;
    scale = SPAN / Math.max(length, width);
    const [right, bottom] = [length * scale, width * scale];
    let borders = "";
    for (let x = cell; x < length; x += cell) borders += `M${x * scale} 0V${bottom}`;
    for (let y = cell; y < width; y += cell) borders += `M0 ${bottom - y * scale}H${right}`;
    assign(grid, { d: borders });
    assign(walls, { width: right, height: bottom });
    // Always square, so that the controls beneath stay still while the room changes shape.
    const corner = [right, bottom].map((side) => (side - SPAN) / 2 - MARGIN);
    assign(svg, {
      viewBox: [...corner, SPAN + 2 * MARGIN, SPAN + 2 * MARGIN].join(" "),
      "aria-label": `Floor plan, ${length} by ${width} metres`,
    });
  }

  // A move. An addition has no index, and a removal no point.
  function commit(kind, index, point) {
    const edited = points(kind).toSpliced(index ?? Infinity, 1, ...(point ? [point] : []));
    layout = { ...layout, [kind]: edited };
    unsent.push({ kind, index, point });
    redraw();
    exchange();
  }

  // Edits made while Python works go together, so that a held key builds up no queue of trials.
  function exchange() {
    if (awaiting) return;
    if (unsent.length) {
      awaiting = true;
      model.send({ edits: unsent.splice(0), size, sender });
    } else if (!held) {
      [layout, size, cells] = ["value", "size", "cells"].map((name) => model.get(name));
      redraw();
    }
  }

  function freeCells(exceptTalker) {
    const others = points("talkers").filter((_, index) => index !== exceptTalker);
    return cells.filter((c) => others.every((t) => distance(c, t) > cell / 2));
  }

  // Where a marker comes to rest when it is put at (x, y).
  function settle(kind, index, [x, y]) {
    if (kind === "talkers") return least(freeCells(index), (c) => distance(c, [x, y]));
    const inside = (value, side) => +clamp(value, WALL_GAP, side - WALL_GAP).toFixed(2);
    return [inside(x, length), inside(y, width), points(kind)[index][2]];
  }

  function add(kind) {
    const taken = [...points("mics"), ...points("talkers")];
    const emptiest = least(freeCells(), (c) => -Math.min(...taken.map((p) => distance(c, p))));
    // A microphone goes off the centre, where a talker may later stand.
    const [x, y, z] = emptiest;
    const point = kind === "mics" ? settle(kind, 0, [x - cell / 4, y - cell / 3]) : [x, y, z];
    commit(kind, null, point);
  }

  function remove(kind, index) {
    if (points(kind).length > 1) commit(kind, index, null);
  }

  function place(marker, [x, y]) {
    marker.setAttribute("transform", `translate(${x * scale} ${(width - y) * scale})`);
  }

  function pointed(event) {
    const onScreen = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = onScreen.matrixTransform(svg.getScreenCTM().inverse());
    return [x / scale, width - y / scale];
  }

  function newMarker(kind, index) {
    const marker = draw(groups[kind], "g", {
      class: NOUNS[kind],
      tabindex: 0,
      role: "button",
      style: "cursor:grab",
    });
    if (kind === "mics") {
      draw(marker, "circle", { r: 11, fill: "transparent" });
      draw(marker, "path", { d: "M0 -10L9 7H-9Z", fill: "#222", stroke: "white" });
    } else {
      const colours = model.get("colours");
      const [fill, ink] = colours[index % colours.length];
      draw(marker, "circle", { r: 13, fill, stroke: "white" });
      const text = { fill: ink, y: 5, "text-anchor": "middle", "font-size": 14 };
      draw(marker, "text", text).textContent = index + 1;
    }

    let dragged = null;
    const moveTo = (point) => commit(kind, index, point);
    marker.onpointerdown = (event) => marker.setPointerCapture(event.pointerId);
    marker.ongotpointercapture = () => (held = true);
    marker.onpointermove = (event) => {
      if (!marker.hasPointerCapture(event.pointerId)) return;
      dragged = settle(kind, index, pointed(event));
      place(marker, dragged);
    };
    marker.onlostpointercapture = () => {
      held = false;
      if (dragged) moveTo(dragged);
      else exchange();
      dragged = null;
    };
    marker.onkeydown = (event) => {
      if (event.key in ARROWS) {
        const [x, y] = points(kind)[index];
        const [dx, dy] = ARROWS[event.key].map((d) => d * (kind === "mics" ? KEY_STEP : cell));
        moveTo(settle(kind, index, [x + dx, y + dy]));
      } else if (event.key === "Delete" || event.key === "Backspace") {
        remove(kind, index);
      } else {
        return;
      }
      event.preventDefault();
      event.stopPropagation();
    };
  }

  el.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys for itself
  const bar = el.appendChild(document.createElement("div"));
  bar.style = "display:grid;grid-template-columns:1fr 1fr;max-width:350px";
  function button(text, onclick) {
    const properties = { textContent: text, className: "jupyter-button", onclick };
    const node = Object.assign(document.createElement("button"), properties);
    node.style = "width:auto;margin:2px;height:28px";
    return bar.appendChild(node);
  }
  const buttons = {};
  for (const [kind, noun] of Object.entries(NOUNS)) {
    buttons[kind] = {
      add: button(`Add ${noun}`, () => add(kind)),
      remove: button(`Remove ${noun}`, () => remove(kind, points(kind).length - 1)),
    };
  }
  el.appendChild(document.createElement("small")).textContent =
    "Drag a marker, or select it and use the arrow keys. Delete removes it.";

  // Markers are kept from one update to the next, so that the selected one keeps the focus.
  function redraw() {
    drawRoom();
    for (const [kind, group] of Object.entries(groups)) {
      const count = points(kind).length;
      while (group.children.length > count) group.lastChild.remove();
      while (group.children.length < count) newMarker(kind, group.children.length);
      points(kind).forEach(([x, y], index) => {
        const label = `${NOUNS[kind]} ${index + 1} at ${x.toFixed(2)}, ${y.toFixed(2)} metres`;
        group.children[index].setAttribute("aria-label", label);
        place(group.children[index], [x, y]);
      });
      buttons[kind].add.disabled = count >= model.get("most")[kind] || !freeCells().length;
      buttons[kind].remove.disabled = count <= 1;
    }
  }
  model.on("change:value", exchange);
  model.on("change:size", exchange);
  model.on("msg:custom", ({ done }) => {
    if (done === sender) awaiting = false;
    exchange();
  });
  exchange();
}

export default { render };
