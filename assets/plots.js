// Draws each element's `data-figure` with Plotly, once, at the element's size. It needs no Dash: the report uses it too.
// dcc.Graph draws a new chart twice, the second time after a pause, which doubles the wait.
(() => {
  const app = (window.stancetree ??= {});
  const drawn = new WeakMap();

  // Plotly makes an element for each point, which is slow for thousands. So of a crowd it draws only the
  // legend's key, and answers hovers and lassos. The points are a few paths, which darken where they overlap.
  const CROWD_LAYERS = 12;
  const OUTLINES = {
    circle: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
    square: (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
    diamond: (r, d = 1.3 * r) => `m0 ${-d}l${d} ${d}l${-d} ${d}l${-d} ${-d}z`,
    "triangle-up": (r) => `m0 ${-r}l${1.2 * r} ${1.5 * r}h${-2.4 * r}z`,
  };
  const isCrowd = ({ meta, marker }) => meta?.crowd && marker.symbol in OUTLINES;
  const withoutPoints = (trace) => [
    { ...trace, mode: "none", showlegend: false },
    { ...trace, x: [null], y: [null], hovertext: [], showlegend: true },
  ];

  const drawCrowds = (plot, crowds) => {
    plot.querySelector(".crowds")?.remove();
    if (!crowds.length) return;
    const { xaxis, yaxis } = plot._fullLayout;
    const paths = crowds.flatMap(({ x, y, marker: { symbol, size, color, opacity } }) => {
      const [layers, outline] = [Array(CROWD_LAYERS).fill(""), OUTLINES[symbol](size / 2)];
      x.forEach((_, i) => (layers[i % CROWD_LAYERS] += `M${xaxis.l2p(x[i])} ${yaxis.l2p(y[i])}${outline}`));
      return layers.map((d) => `<path d="${d}" fill="${color}" fill-opacity="${opacity}"/>`);
    });
    plot.querySelector(".scatterlayer").insertAdjacentHTML("beforebegin", `<g class="crowds">${paths.join("")}</g>`);
  };

  const draw = (plot) => {
    const { clientWidth: width, clientHeight: height, dataset: { figure } } = plot;
    const last = drawn.get(plot);
    const sameSize = last?.width === width && last?.height === height;
    if (!width || (sameSize && last.figure === figure)) return;
    const { data, layout: { shapes = [], ...layout }, config } = JSON.parse(figure);
    const crowds = data.filter(isCrowd);
    const rest = crowds.length ? null : JSON.stringify([data, layout]);
    drawn.set(plot, { width, height, figure, rest });
    // Often only the line at the present K has moved.
    if (sameSize && rest && last.rest === rest) return Plotly.react(plot, plot.data, { ...plot.layout, shapes }, config);
    const traces = data.flatMap((trace) => (isCrowd(trace) ? withoutPoints(trace) : trace));
    Plotly.react(plot, traces, { ...layout, shapes, width, height }, config);
    drawCrowds(plot, crowds);
  };

  const afterPaint = (task) => requestAnimationFrame(() => setTimeout(task));
  const drawSoon = (plot) => (plot.getBoundingClientRect().top < innerHeight ? draw(plot) : afterPaint(() => draw(plot)));
  const sizes = new ResizeObserver((changes) => {
    for (const { target } of changes) target.isConnected ? drawSoon(target) : sizes.unobserve(target);
  });

  app.drawPlots = () => {
    for (const plot of document.querySelectorAll("[data-figure]")) {
      drawSoon(plot);
      sizes.observe(plot);
    }
  };
})();
