// The K slider. It needs no Dash: the report uses it too.
(() => {
  const app = (window.stancetree ??= {});
  const ksOf = (slider) => JSON.parse(slider.dataset.ks);

  app.showK = (k) => {
    const slider = document.querySelector("input#k-slider");
    if (!slider) return;
    slider.value = ksOf(slider).indexOf(Number(k));
    slider.setAttribute("aria-valuetext", `${k} topics`);
    document.getElementById("k-value").textContent = k;
  };

  const slide = (k) => {
    app.showK(k);
    app.go({ k }, "k");
  };

  document.addEventListener("input", ({ target }) => {
    if (target.id === "k-slider") slide(ksOf(target)[target.value]);
  });
  document.addEventListener("click", ({ target }) => {
    if (target.matches(".marks [data-k]")) slide(target.dataset.k);
  });
})();
