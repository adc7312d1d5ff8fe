// A box that is too narrow for its content gets a cue, and takes the keyboard's focus.

const BOXES = [
  "pre",
  "span.math",
  "div.math mjx-container",
  ".output",
  ".results",
  ".pst-scrollable-table-container",
];

function scrollsSideways(box) {
  const hidden = box.scrollWidth - box.clientWidth;
  return hidden > 1 && ["auto", "scroll"].includes(getComputedStyle(box).overflowX);
}

// Measure every box before changing any, or the page is laid out again for each.
const scrollers = new ResizeObserver((entries) => {
  const boxes = entries.map(({ target }) => [target, scrollsSideways(target)]);
  requestAnimationFrame(() => {
    for (const [box, scrolls] of boxes) {
      box.classList.toggle("scrolls", scrolls);
      if (scrolls) box.tabIndex = 0;
    }
  });
});

function watchScrollers(root) {
  for (const box of root.querySelectorAll(BOXES.join())) scrollers.observe(box);
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const main = document.querySelector("main");
  watchScrollers(main);
  for (const explorer of main.querySelectorAll(".explorer")) {
    const frames = new MutationObserver(() => watchScrollers(explorer));
    frames.observe(explorer, { childList: true, subtree: true });
  }
});
