// The browser's half of components/markup.py and of the Plot in components/chart.py.
// Markup becomes React elements, so a page drawn again keeps its focus, scrolling and open details.
(() => {
  const app = (window.stancetree ??= {});
  const PRESENT_MEANS_TRUE = new Set(["disabled", "open", "hidden"]);
  const camelCase = (name) => (name.startsWith("--") ? name : name.replace(/-(.)/g, (_, letter) => letter.toUpperCase()));

  const toReact = (node) => {
    if (node.nodeType !== Node.ELEMENT_NODE) return node.data;
    const props = {};
    for (const name of node.getAttributeNames()) props[name] = PRESENT_MEANS_TRUE.has(name) || node.getAttribute(name);
    if (props.style) props.style = Object.fromEntries([...node.style].map((name) => [camelCase(name), node.style.getPropertyValue(name)]));
    props.key = props["data-topic"] ?? props["data-about"] ?? props.id;
    return React.createElement(node.localName, props, ...Array.from(node.childNodes, toReact));
  };

  // Plotly is slower to start than all the other scripts together, so the first page does not wait for it.
  const loadPlotly = () => {
    if (document.getElementById("plotly")) return;
    const script = Object.assign(document.createElement("script"), { id: "plotly", src: "/plotly.js", onload: app.drawPlots, onerror: () => script.remove() });
    document.head.append(script);
  };

  // Lights the selected topic and draws the figures, once for all that React has just changed.
  let due = false;
  app.decorate = () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      for (const tree of document.querySelectorAll(".tree")) app.highlight(tree, tree.closest("[data-topic-shown]")?.dataset.topicShown ?? app.selectedTopic());
      if (window.Plotly) app.drawPlots();
      else loadPlotly();
    });
  };

  const Static = ({ markup }) => {
    React.useLayoutEffect(app.decorate, [markup]);
    return React.useMemo(() => {
      const { content } = Object.assign(document.createElement("template"), { innerHTML: markup });
      return React.createElement(React.Fragment, null, ...Array.from(content.childNodes, toReact));
    }, [markup]);
  };

  const Plot = ({ id, className, style, "data-figure": figure }) => {
    React.useLayoutEffect(app.decorate, [figure]);
    return React.createElement("div", { id, className, style, "data-figure": figure });
  };

  window.components = { Static, Plot };
})();
