// Beside the theme's "Skip to main content", which Tab reaches first, a link to each explorer.

document.addEventListener("DOMContentLoaded", () => {
  const explorers = document.querySelectorAll(".explorer");
  explorers.forEach((explorer, index) => {
    explorer.id ||= `explorer-${index + 1}`;
    explorer.tabIndex = -1; // so that the link can give it the focus
    const link = document.createElement("a");
    link.href = `#${explorer.id}`;
    link.textContent = `Skip to ${explorers.length > 1 ? `explorer ${index + 1}` : "the explorer"}`;
    document.querySelector(".skip-link").append(link);
  });
});
