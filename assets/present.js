// Presentation mode: full screen, and the keys that turn the slides.
(() => {
  const app = (window.stancetree ??= {});
  const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity, End: Infinity };

  const leave = () => {
    if (document.fullscreenElement) document.exitFullscreen();
    if (location.pathname === "/present") app.go({ page: "story" });
  };

  document.addEventListener("click", ({ target }) => {
    if (target.closest(".starts-show")) document.documentElement.requestFullscreen?.().catch(() => {}); // a window will do
    if (target.closest(".ends-show")) leave();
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
