// Draws what components/markup.py embeds, keeping the keyboard's place, and applies the page's state.
(() => {
  const app = (window.stancetree ??= {});
  const drawn = new WeakMap();
  const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
  const signature = ({ dataset, textContent }) => dataset.topic ?? dataset.param ?? dataset.go ?? dataset.act ?? textContent;

  const fill = (box) => {
    const { markup } = box.dataset;
    if (drawn.get(box) === markup) return;
    const active = box.contains(document.activeElement) && document.activeElement;
    if (active?.dataset?.typing) return; // finished when the field is left
    const place = active && [...box.querySelectorAll(FOCUSABLE)].indexOf(active);
    const old = box.querySelector(".card");
    const scroll = [old?.dataset.about, old?.scrollTop];
    const opened = [...box.querySelectorAll("details[open][id]")].map(({ id }) => id);
    drawn.set(box, markup);
    box.innerHTML = markup;
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    const card = box.querySelector(".card");
    if (scroll[1] && card?.dataset.about === scroll[0]) card.scrollTop = scroll[1];
    if (!active) return;
    const now = [...box.querySelectorAll(`${FOCUSABLE}, [data-topic]`)];
    const same = now.find((one) => signature(one) === signature(active)) ?? now[place];
    if (same?.dataset.topic) same.tabIndex = 0;
    same?.focus({ preventScroll: true });
  };

  // A click is lost if its button is replaced between press and release, so drawing waits.
  let pressed = false;
  addEventListener("pointerdown", ({ target }) => (pressed = Boolean(target.closest("button, a"))));
  for (const type of ["pointerup", "pointercancel", "blur"]) {
    addEventListener(type, () => pressed && setTimeout(() => ((pressed = false), app.refresh())));
  }

  app.refresh = () => {
    if (pressed) return;
    for (const box of document.querySelectorAll("[data-markup]")) fill(box);
    const state = document.getElementById("page")?.dataset.state;
    if (!state) return;
    const { at, k, topic, title } = JSON.parse(state);
    for (const tree of document.querySelectorAll(".tree")) app.highlight(tree, tree.closest("[data-topic-shown]")?.dataset.topicShown ?? topic);
    document.title = title;
    app.drawPlots();
    if (!app.isLatest(at)) return; // a newer page is on its way
    app.showK(k);
    if (app.isIdle()) document.body.classList.remove("loading");
  };

  new MutationObserver((changes) => {
    const matters = ({ type, target, addedNodes }) =>
      type === "attributes" || (addedNodes.length && !target.closest("[data-markup], .js-plotly-plot, #toast"));
    if (changes.some(matters)) app.refresh();
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-markup", "data-figure", "data-state"] });
})();
