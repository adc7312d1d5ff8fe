// A figure opens at its full size, over the page, where a reader with a phone can pan across it.

function enlarge(pictures) {
  const dialog = document.createElement("dialog");
  dialog.className = "enlarged";
  dialog.ariaLabel = "The figure, enlarged";
  dialog.innerHTML = '<button type="button">Close</button>';
  for (const { src, alt } of pictures) dialog.append(Object.assign(new Image(), { src, alt }));
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("img.picture")) enlarge([target]);
  if (target.matches(".enlarge")) enlarge(target.closest("figure").querySelectorAll("img.picture"));
});

document.addEventListener("DOMContentLoaded", () => {
  const button = '<button type="button" class="enlarge">Enlarge</button>';
  for (const caption of document.querySelectorAll("figure:has(img.picture) > figcaption")) {
    caption.insertAdjacentHTML("afterbegin", button);
  }
});
