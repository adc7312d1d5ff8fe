"""The built pages, opened as files, with no kernel and no network."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# What a view shows, once its images have loaded and the browser has opened each sound.
CONTENTS = """async (view) => {
    const images = [...view.querySelectorAll("img")], sounds = [...view.querySelectorAll("audio")];
    await Promise.all(images.map((image) => image.decode()));
    await Promise.all(sounds.map((sound) => new Promise((resolve, reject) => {
        sound.onloadedmetadata = resolve;
        sound.onerror = () => reject(new Error(`cannot play ${sound.src}`));
        sound.preload = "metadata";
        sound.load();
    })));
    const sources = (elements) => elements.map((element) => element.src).join();
    return {figures: sources(images), sounds: sources(sounds), text: view.textContent};
}"""
STOPS = "(control) => control.options?.length ?? Number(control.max) + 1"

# Our own content, without the theme's menus. The passes stay behind: they are slow to hand over.
AUDIT = "async (options) => (await axe.run('article.bd-article', options)).violations"
PHONE = {"width": 375, "height": 700}
LAPTOP = {"width": 1280, "height": 800}
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
UNFOLD = """() => {
    document.querySelectorAll("article details").forEach((part) => (part.open = true));
    document.querySelectorAll("article .toggle-hidden").forEach(
        (part) => part.classList.remove("toggle-hidden"));
}"""
# axe takes a millisecond or two an element, and a chapter has thousands that say nothing new.
# So keep one token of code for each kind and surroundings, and only the outline of a formula.
THIN_OUT = """() => {
    const classes = (node) => (node ? `${node.className}>${classes(node.parentElement)}` : "");
    const formulae = [...document.querySelectorAll("mjx-math")];
    const sizes = formulae.map((formula) => {
        const { width, height } = formula.getBoundingClientRect();
        const em = parseFloat(getComputedStyle(formula).fontSize);
        return `;width:${width / em}em;height:${height / em}em`;
    });
    formulae.forEach((formula, index) => {
        formula.replaceChildren();
        formula.style.cssText += sizes[index];
    });
    document.querySelectorAll("mjx-assistive-mml").forEach((copy) => copy.remove());
    const seen = new Set();
    for (const token of document.querySelectorAll("article pre span")) {
        const kind = classes(token);
        if (seen.has(kind)) token.replaceWith(token.textContent);
        else if (/\\w\\w/.test(token.textContent)) seen.add(kind);  // axe passes over less
        else if (seen.has(kind + token.textContent)) token.replaceWith(token.textContent);
        else seen.add(kind + token.textContent);
    }
    document.querySelector("article").normalize();
}"""
# What passes the screen's edge, other than inside a box that scrolls by itself.
STICKING_OUT = """(edge) => {
    const beyond = (element) => {
        if (element.matches("mjx-assistive-mml, .headerlink") || !element.checkVisibility()) {
            return [];
        }
        if (element.getBoundingClientRect().right > edge + 1) {
            return [element.outerHTML.slice(0, 80) + " " + element.textContent.slice(0, 80)];
        }
        const scrolls = ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
        return scrolls ? [] : [...element.children].flatMap(beyond);
    };
    return [...document.querySelector("article").children].flatMap(beyond);
}"""
# Each formula, table or piece of code that a box round it clips, and whether that box says so.
CUT_OFF = """() => {
    const parts = [...document.querySelectorAll("article :is(mjx-math, table, pre)")];
    return parts.filter((part) => part.checkVisibility()).flatMap((part) => {
        const text = new Range();
        text.selectNodeContents(part);
        const { right } = (part.matches("pre") ? text : part).getBoundingClientRect();
        for (let box = part; box; box = box.parentElement) {
            const { overflowX } = getComputedStyle(box);
            if (overflowX === "visible" || right <= box.getBoundingClientRect().right + 2) continue;
            const cue = getComputedStyle(box, "::after").content.includes("scroll");
            const words = part.textContent.slice(0, 80) || part.closest("[id]").id;
            return [{ words, cued: cue && overflowX === "auto" && box.tabIndex === 0 }];
        }
        return [];
    });
}"""
NEEDLESSLY_CUED = """(formulae) => formulae
    .filter((formula) => formula.offsetWidth < 0.9 * formula.closest(".scrolls").clientWidth)
    .map((formula) => formula.closest("[id]").id)"""
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture
def failures(page):
    """The addresses that the page asked for in vain."""
    failed = []

    def note(request):
        if request.failure != "net::ERR_ABORTED":  # as when a player has read enough of a sound
            failed.append(request.url)

    page.on("requestfailed", note)
    return failed


def sweep(explorer, index):
    """Take one control through its values by keyboard, and return what is shown at each."""
    controls = explorer.locator(".explorer-controls :is(input, select)")
    control, view = controls.nth(index), explorer.locator(".explorer-view")
    expect(control).not_to_have_accessible_name("")
    start, stops = int(control.input_value()), control.evaluate(STOPS)
    back, on = ("ArrowLeft", "ArrowRight")
    if control.get_attribute("type") != "range":
        back, on = ("ArrowUp", "ArrowDown")
    seen = {}
    for key in [back] * start + [on] * (stops - 1) + [back] * (stops - 1 - start):
        control.press(key)
        chosen = controls.evaluate_all("(controls) => controls.map((control) => control.value)")
        expect(view).to_have_attribute("data-key", "-".join(chosen), timeout=30_000)
        if chosen[index] not in seen:
            seen[chosen[index]] = view.evaluate(CONTENTS)
    assert len(seen) == stops
    return list(seen.values())


def test_every_control_changes_what_is_seen_or_heard(notebook, built, page, failures):
    page.goto(built(notebook).as_uri())
    for explorer in page.locator(".explorer").all():
        count = explorer.locator(".explorer-controls label").count()
        sweeps = [sweep(explorer, index) for index in range(count)]
        for index, frames in enumerate(sweeps):
            assert any(frame != frames[0] for frame in frames), f"control {index} does nothing"
        for medium in ("figures", "sounds"):
            versions = {frame[medium] for frames in sweeps for frame in frames} - {""}
            assert len(versions) != 1, f"no control changes the {medium}"
    assert not failures


def serious_faults(page, **options):
    page.evaluate(TWO_FRAMES)
    violations = page.evaluate(AUDIT, {"resultTypes": ["violations"], "preload": False, **options})
    return [
        f"{fault['id']}: {node['html'][:120]} {node['failureSummary']}"
        for fault in violations
        for node in fault["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


def cut_off(page, width):
    page.set_viewport_size(LAPTOP | {"width": width})
    for _ in ("measured", "marked"):
        page.evaluate(TWO_FRAMES)
    return page.evaluate(CUT_OFF)


def test_a_page_reads_well_on_a_laptop_and_a_phone_by_day_and_by_night(
    source, built, page, failures
):
    page.set_viewport_size(PHONE)
    page.goto(built(source).as_uri())
    page.add_style_tag(content="*, ::before, ::after { transition: none !important }")
    page.evaluate("window.MathJax?.startup?.promise")
    page.evaluate("document.fonts.ready.then(() => {})")
    page.evaluate(UNFOLD)
    assert page.locator("mjx-merror").all_text_contents() == []
    assert page.locator("article .math:not(:has(mjx-container))").all_text_contents() == []

    # The theme clips what is too wide, so ask the article as well as the document.
    assert page.evaluate(STICKING_OUT, PHONE["width"]) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    page.evaluate(THIN_OUT)
    page.evaluate(Axe().axe_script)
    by_day = serious_faults(page)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    by_night = serious_faults(page, runOnly=COLOUR_RULES)
    assert not by_day + by_night, "\n".join(["Light:", *by_day, "Dark:", *by_night])

    # Thinned out, the page is quick to lay out again.
    for width in (PHONE["width"], 390):
        assert [part["words"] for part in cut_off(page, width) if not part["cued"]] == []
    assert page.locator(".scrolls mjx-math:not(table *)").evaluate_all(NEEDLESSLY_CUED) == []
    assert cut_off(page, LAPTOP["width"]) == []
    assert not failures


def test_the_accessibility_check_sees_faint_code_and_a_nameless_image(page):
    faint = '<span class="faint" style="color:#ddd">word</span> '
    page.set_content(f'<article class="bd-article"><pre>{faint * 3}</pre><img src=""></article>')
    page.evaluate(THIN_OUT)
    page.evaluate(Axe().axe_script)
    faults = [fault.partition(":")[0] for fault in serious_faults(page)]
    assert sorted(faults) == ["color-contrast", "image-alt"]


def test_the_check_for_cut_off_parts_sees_a_table_that_scrolls_with_no_cue(page):
    table = '<table width="900"><tr><td>wide</td></tr></table>'
    page.set_content(f'<article><div style="overflow-x:auto" tabindex="0">{table}</div></article>')
    assert cut_off(page, 390) == [{"words": "wide", "cued": False}]
    assert cut_off(page, 1280) == []
