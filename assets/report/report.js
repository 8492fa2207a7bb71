// The report's own script: draws its charts, and swaps the tree's levels without a server.
(() => {
  const app = window.stancetree;
  const level = document.getElementById("level");
  const slider = document.getElementById("k-range");
  const ks = JSON.parse(slider.dataset.ks);
  let selected;

  // The selected topic's ancestor at K, or a descendant; failing both, the largest topic.
  const follow = (k) => {
    const nodes = [...level.querySelectorAll(".tree [data-topic]")];
    const here = nodes.filter(({ dataset }) => parseInt(dataset.topic) === k);
    return here.find((node) => node.classList.contains("lit"))?.dataset.topic;
  };

  app.go = ({ k, topic }) => {
    const tree = level.querySelector(".tree");
    const focused = tree?.contains(document.activeElement);
    k = Number(k);
    selected = topic ?? follow(k);
    if (Number(tree?.dataset.k) !== k) {
      level.replaceChildren(document.querySelector(`template[data-k="${k}"]`).content.cloneNode(true));
    }
    selected ??= level.querySelector("article").dataset.about;
    for (const article of level.querySelectorAll("article")) article.classList.toggle("selected", article.dataset.about === selected);
    app.highlight(level.querySelector(".tree"), selected);
    slider.value = ks.indexOf(k);
    slider.setAttribute("aria-valuetext", `${k} topics`);
    document.getElementById("k-value").textContent = k;
    const drawing = level.querySelector(".drawing"); // on a phone it scrolls, and opens at the names
    drawing.scrollLeft += level.querySelector(".tree .selected").getBoundingClientRect().left - drawing.getBoundingClientRect().left;
    if (focused) level.querySelector(".tree .selected").focus({ preventScroll: true });
  };

  slider.addEventListener("input", () => app.go({ k: ks[slider.value] }));
  app.go({ k: level.dataset.k });
  app.drawPlots();
})();
