// The slide show's keys and full screen, printing, and downloads that wait for the last edit.
(() => {
  const app = (window.stancetree ??= {});
  const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };
  const POINTING = 2000; // ms for which the show's buttons stay after the pointer moves
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  let pointerTimer;

  const leave = () => {
    if (document.fullscreenElement) document.exitFullscreen();
    if (location.pathname === "/present") app.go({ page: "story" });
  };

  // Clicking a link is also what leaves a text field, so its edit may not have been sent yet.
  const download = async ({ href, download }) => {
    do await pause(150);
    while (!app.isSaved());
    Object.assign(document.createElement("a"), { href, download }).click();
  };

  document.addEventListener("click", (event) => {
    const { target } = event;
    if (target.closest(".starts-show")) document.documentElement.requestFullscreen?.().catch(() => {}); // a window will do
    if (target.closest(".ends-show")) leave();
    if (target.closest(".prints")) print();
    if (target.matches(".ways-out a[download]")) {
      event.preventDefault();
      if (event.detail < 2) download(target);
    }
  });

  document.addEventListener("pointermove", ({ target }) => {
    const show = target.closest?.(".show");
    if (!show) return;
    show.classList.add("pointing");
    clearTimeout(pointerTimer);
    pointerTimer = setTimeout(() => show.classList.remove("pointing"), POINTING);
  });

  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave());

  document.addEventListener("keydown", (event) => {
    const slides = Number(document.querySelector("[data-slides]")?.dataset.slides);
    if (!slides || event.altKey || event.metaKey) return;
    if (event.key === "Escape") return leave();
    if (!(event.key in STEPS) || (event.key === " " && event.target.matches("button"))) return;
    event.preventDefault();
    const now = Number(new URLSearchParams(location.search).get("slide")) || 1;
    app.go({ slide: Math.min(Math.max(now + STEPS[event.key], 1), slides) }, "slide");
  });
})();
