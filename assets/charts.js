// Clicks and lassos on charts, and their downloads.
(() => {
  const app = (window.stancetree ??= {});
  const LASSO_CORNERS = 80;
  const SVG = "http://www.w3.org/2000/svg";
  const STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "display", "font-size", "font-weight", "font-family", "text-anchor"];

  const listen = (plot) => {
    plot.on("plotly_click", ({ points: [point] }) => {
      if (point.data.meta?.param && !plot.closest(".slide")) app.go({ [point.data.meta.param]: point.customdata });
    });
    plot.on("plotly_selected", (event) => {
      if (!event?.lassoPoints) return;
      const { x, y } = event.lassoPoints;
      const every = Math.ceil(x.length / LASSO_CORNERS);
      app.go({ lasso: x.flatMap((_, i) => (i % every ? [] : [x[i].toFixed(4), y[i].toFixed(4)])).join("_") });
    });
  };

  document.addEventListener("pointerover", ({ target }) => {
    const plot = target.closest(".js-plotly-plot");
    if (!plot?.on || plot.listening) return;
    plot.listening = true;
    listen(plot);
  });

  const element = (name, attributes, text) => {
    const made = document.createElementNS(SVG, name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    if (text) made.textContent = text;
    return made;
  };

  // A chart's picture in the light theme, with no need of the page's style sheets.
  const picture = async (card) => {
    const plot = card.querySelector(".js-plotly-plot");
    if (plot) {
      const [width, height] = [Math.max(plot.clientWidth, 720), Math.max(plot.clientHeight, 380)];
      const url = await Plotly.toImage(JSON.parse(plot.dataset.figure), { format: "svg", width, height });
      const text = decodeURIComponent(url.slice(url.indexOf(",") + 1));
      return [new DOMParser().parseFromString(text, "image/svg+xml").documentElement, width, height];
    }
    const original = card.querySelector(".drawing svg");
    const copy = original.cloneNode(true);
    const copies = copy.querySelectorAll("*");
    original.style.colorScheme = "light";
    original.querySelectorAll("*").forEach((part, i) => {
      const style = getComputedStyle(part);
      for (const name of STYLES) copies[i].style.setProperty(name, style.getPropertyValue(name));
    });
    original.style.colorScheme = "";
    return [copy, original.viewBox.baseVal.width, original.viewBox.baseVal.height];
  };

  const titled = async (card) => {
    const [inner, width, height] = await picture(card);
    const wrap = (text, size) => text.match(new RegExp(`\\S.{0,${Math.floor(width / (0.56 * size))}}(?=\\s|$)`, "g")) ?? [];
    const synthetic = document.querySelector(".masthead .badge") ? " (synthetic data)" : "";
    const lines = [
      ...wrap(card.querySelector("h2").textContent + synthetic, 19).map((line) => [line, 19, "#1d2229", 600]),
      ...wrap(card.querySelector(".reading").textContent, 12).map((line) => [line, 12, "#5a626e", 400]),
    ];
    let y = 12;
    const texts = lines.map(([line, size, fill, weight]) =>
      element("text", { x: 16, y: (y += 1.4 * size), fill, "font-size": size, "font-weight": weight }, line),
    );
    const size = { width: width + 32, height: height + y + 24 };
    const whole = element("svg", { ...size, "font-family": getComputedStyle(card).fontFamily });
    for (const [key, value] of Object.entries({ x: 16, y: y + 12, width, height })) inner.setAttribute(key, value);
    whole.append(element("rect", { ...size, fill: "#fff" }), ...texts, inner);
    return new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" });
  };

  const asPng = async (svg) => {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve));
  };

  document.addEventListener("click", async ({ target }) => {
    const kind = target.dataset?.save;
    if (!kind) return;
    const card = target.closest(".chart");
    let href = `/download/chart.csv?${new URLSearchParams({ chart: card.id, address: app.address() })}`;
    if (kind !== "csv") href = URL.createObjectURL(kind === "svg" ? await titled(card) : await asPng(await titled(card)));
    Object.assign(document.createElement("a"), { href, download: `${card.id}.${kind}` }).click();
  });
})();
