// Draws each element's `data-figure` with Plotly, once, at the element's size. It needs no Dash: the report uses it too.
// dcc.Graph draws a new chart twice, the second time after a pause, which doubles the wait.
(() => {
  const app = (window.stancetree ??= {});
  const drawn = new WeakMap();

  const draw = (plot) => {
    const { clientWidth: width, clientHeight: height, dataset } = plot;
    const wanted = `${width} ${height} ${dataset.figure}`;
    if (!width || drawn.get(plot) === wanted) return;
    const { data, layout, config } = JSON.parse(dataset.figure);
    Plotly.react(plot, data, { ...layout, width, height }, config);
    drawn.set(plot, wanted);
  };

  const sizes = new ResizeObserver((changes) => {
    for (const { target } of changes) target.isConnected ? draw(target) : sizes.unobserve(target);
  });

  app.drawPlots = () => {
    for (const plot of document.querySelectorAll("[data-figure]")) {
      draw(plot);
      sizes.observe(plot);
    }
  };
})();
