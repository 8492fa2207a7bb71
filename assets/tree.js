// Lights a topic's lineage, and lets the keyboard walk the tree. It needs no Dash: the report uses it too.
(() => {
  const app = (window.stancetree ??= {});
  const nodesOf = (tree) => [...tree.querySelectorAll("[data-topic]")];
  const levelOf = ({ dataset }) => dataset.level ?? parseInt(dataset.topic);

  // In a window too narrow for the whole tree, the level with the names is the part to see.
  const scrolledTo = new WeakMap();
  const showLabels = (tree) => {
    scrolledTo.set(tree, tree.dataset.k);
    requestAnimationFrame(() => {
      const [label, box] = [tree.querySelector(".labelled"), tree.parentElement];
      if (label && box) box.scrollLeft += Math.max(0, label.getBoundingClientRect().right - box.getBoundingClientRect().right);
    });
  };

  app.highlight = (tree, code) => {
    const nodes = nodesOf(tree);
    const parents = new Map(nodes.map((node) => [node.dataset.topic, node.dataset.parent]));
    const lit = new Set(parents.has(code) ? [code] : []);
    for (const [topic, parent] of parents) if (lit.has(parent)) lit.add(topic); // parents come first
    for (let up = parents.get(code); up; up = parents.get(up)) lit.add(up);
    const sources = new Set();
    for (const path of tree.querySelectorAll("[data-to]")) {
      const { to, from } = path.dataset;
      path.classList.toggle(from ? "shown" : "lit", from ? to === code : lit.has(to));
      if (from && to === code) sources.add(from);
    }
    for (const node of nodes) {
      const { topic } = node.dataset;
      node.classList.toggle("lit", lit.has(topic));
      node.classList.toggle("selected", topic === code);
      node.classList.toggle("source", sources.has(topic));
      node.setAttribute("aria-pressed", topic === code);
      node.tabIndex = topic === code || (!lit.size && node === nodes[0]) ? 0 : -1;
    }
    tree.classList.toggle("has-selection", lit.size > 0);
    if (scrolledTo.get(tree) !== tree.dataset.k) showLabels(tree);
  };

  const choose = (node) => {
    const { topic } = node.dataset;
    app.highlight(node.closest(".tree"), topic);
    const { parameter } = node.closest(".tree").dataset; // a tree of codes names its own
    if (!node.closest(".slide")) app.go(parameter ? { [parameter]: topic } : { k: parseInt(topic), topic });
  };

  document.addEventListener("click", ({ target }) => {
    const node = target.closest(".tree [data-topic]");
    if (node) choose(node);
  });

  document.addEventListener("keydown", (event) => {
    const node = event.target.closest?.(".tree [data-topic]");
    if (!node || node.closest(".slide")) return;
    const nodes = nodesOf(node.closest(".tree"));
    const { topic, parent } = node.dataset;
    const level = nodes.filter((other) => levelOf(other) === levelOf(node));
    const moves = {
      ArrowUp: level[level.indexOf(node) - 1],
      ArrowDown: level[level.indexOf(node) + 1],
      ArrowLeft: nodes.find((other) => other.dataset.topic === parent),
      ArrowRight: nodes.find((other) => other.dataset.parent === topic),
    };
    if (event.key === "Enter" || event.key === " ") choose(node);
    else if (event.key in moves) moves[event.key]?.focus();
    else return;
    event.preventDefault();
  });
})();
