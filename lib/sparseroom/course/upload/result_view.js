// A folder of results, fetched from Jupyter's own files/ route and not through the kernel.

const LINKS = `<p><a class="uf-button"></a>
  <span>The files are also beside this notebook, in <code></code>.</span></p>`;
const COPIES = " Below, the voices play from copies that lack the highest treble.";

// The base URL and the root folder of the server that sent this page.
const server = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");

// `signal` tells when the result has left the page.
async function showResult(place, result, signal) {
  const notice = fromMarkup("<p>Fetching the report…</p>");
  place.append(notice);
  try {
    if (!result.address) throw new Error("it is outside the server's folder");
    const folder = new URL(server.baseUrl + result.address, location.href);
    notice.before(downloadLink(folder, result));
    notice.replaceWith(await reportFrame(folder, result, signal));
  } catch (error) {
    Object.assign(notice, { className: "uf-error", role: "alert" });
    notice.textContent =
      `The report cannot be shown here: ${error.message}. ` +
      `It was written to ${result.path}; open ${result.report} there.`;
  }
}

function downloadLink(folder, { name, archive, size, previews }) {
  const links = fromMarkup(LINKS);
  links.querySelector("code").textContent = name;
  if (Object.keys(previews).length) links.querySelector("span").append(COPIES);
  Object.assign(links.querySelector("a"), {
    href: new URL(archive, folder),
    download: `${name}.zip`,
    textContent: `Download the voices and the report (ZIP, ${bytes(size)})`,
  });
  return links;
}

async function fetchBlob(address, signal) {
  const response = await fetch(address, { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}

// Jupyter serves a page in a sandbox, from which it could reach no other file.
// So the frame is given the page's text, and the page is told where its files are.
async function reportFrame(folder, { report, previews }, signal) {
  const text = await (await fetchBlob(new URL(report, folder), signal)).text();
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const link of page.querySelectorAll(".files a")) {
    Object.assign(link, { href: new URL(link.getAttribute("href"), folder), download: "" });
  }
  for (const [file, preview] of Object.entries(previews)) {
    const source = URL.createObjectURL(await fetchBlob(new URL(preview, folder), signal));
    signal.addEventListener("abort", () => URL.revokeObjectURL(source));
    page.querySelector(`audio[src="${file}"]`)?.setAttribute("src", source);
  }
  const frame = fromMarkup('<iframe title="The report"></iframe>');
  frame.srcdoc = `<!doctype html>${page.documentElement.outerHTML}`;
  return frame;
}
