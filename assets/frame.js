// The address, and the clientside callbacks that dashboard/routing.py declares.
(() => {
  const app = (window.stancetree ??= {});
  const SHARED = ["study", "question", "k", "topic", "coding", "category"]; // what a change of page keeps
  const PASSING = ["lasso", "offset", "more", "item"]; // what other changes drop
  const LINGERING = ["more", "table", "offset"]; // changes that drop nothing
  const MERGE_WITHIN = 800; // ms: a drag or a typed word is one step for Back
  const SLOW = 400; // ms, after which a page that has not come is veiled
  const set = (id, props) => dash_clientside.set_props(id, props);
  let lastGesture = {};
  let drawn = {}; // what the page on the screen shows
  let asked = location.href; // the address as dcc.Location knows it
  let refusals = 0;
  let sliderK, revision;

  let slowTimer;
  app.setLoading = (loading) => {
    const { classList } = document.body;
    if (loading === classList.contains("loading")) return;
    classList.toggle("loading", loading);
    classList.remove("slow");
    clearTimeout(slowTimer);
    if (loading) slowTimer = setTimeout(() => classList.add("slow"), SLOW);
  };

  app.address = () => location.pathname + location.search;
  app.selectedTopic = () => dash_component_api.getLayout("drawn").props.data?.topic;

  // Changes parameters of the address, and the page if one is named. dcc.Location does the rest.
  app.go = ({ page, ...changes }, gesture) => {
    const query = new URLSearchParams(location.search);
    const ownCodes = query.has("family"); // its topic codes mean something else elsewhere
    const lingers = LINGERING.some((name) => name in changes);
    for (const key of [...query.keys()]) {
      const keep = page ? SHARED.includes(key) && !(ownCodes && key === "topic") : lingers || !PASSING.includes(key);
      if (!keep) query.delete(key);
    }
    for (const [key, value] of Object.entries(changes)) {
      if ([null, "", false].includes(value)) query.delete(key);
      else query.set(key, value);
    }
    const address = (page ? `/${page}` : location.pathname) + (query.size ? `?${query}` : "");
    if (address === app.address()) return;
    const merges = gesture && gesture === lastGesture.name && Date.now() - lastGesture.at < MERGE_WITHIN;
    history[merges ? "replaceState" : "pushState"](null, "", address);
    lastGesture = { name: gesture, at: Date.now() };
    if (page) scrollTo(0, 0);
    dispatchEvent(new PopStateEvent("popstate"));
  };

  addEventListener("popstate", () => {
    if (location.href !== asked) app.setLoading(true);
    asked = location.href;
  });

  app.unsay = (message) => set("notices", { hideNotifications: [message] });
  app.say = (message, refused) => {
    const notice = { id: message, message, autoClose: 3000 + 60 * message.length, color: refused ? "yellow" : "gray", closeButtonProps: { "aria-label": "Close" } };
    set("notices", { sendNotifications: [notice] });
  };

  // An action's outcome: see dashboard/actions.py.
  app.conclude = ({ say, go, file, refused, redraw = true }) => {
    if (file) Object.assign(document.createElement("a"), { download: file[0], href: URL.createObjectURL(new Blob([file[1]])) }).click();
    if (say) app.say(say, refused);
    if (refused) set("refusals", { data: ++refusals });
    if (go) app.go(go);
    if (!redraw) return;
    app.setLoading(true);
    set("revision", { data: (revision = performance.now()) });
  };

  const showMarks = (marks) => {
    const [min, max] = [marks[0].value, marks.at(-1).value];
    set("k-slider", { min, max, marks: marks.map(({ value }) => ({ value, hidden: true })) });
    const numbers = marks.map(({ value, label }) => {
      const style = `left: ${(100 * (value - min)) / (max - min || 1)}%`;
      return Object.assign(document.createElement("span"), { textContent: label, style });
    });
    document.getElementById("k-marks").replaceChildren(...numbers);
  };

  const slide = (k) => {
    if (k === sliderK) return;
    sliderK = k;
    app.go({ k, topic: new URLSearchParams(location.search).get("topic") ?? drawn.topic ?? null }, "k");
    // The request goes first: anything that needs painting would hold it back for a frame.
    setTimeout(() => (document.getElementById("k-value").textContent = sliderK));
  };

  // A press on the track or on a number asks for the nearest K at once. Mantine reports it only a frame later.
  document.addEventListener("mousedown", (event) => {
    if (event.button || !event.target.closest(".k-scale") || event.target.closest("[role=slider]")) return;
    const ks = drawn.marks.map(({ value }) => value);
    const { left, width } = document.getElementById("k-marks").getBoundingClientRect();
    const pressed = ks[0] + ((ks.at(-1) - ks[0]) * (event.clientX - left)) / width;
    slide(ks.reduce((best, k) => (Math.abs(k - pressed) < Math.abs(best - pressed) ? k : best)));
    if (event.target.closest("#k-slider")) return;
    event.preventDefault();
    setTimeout(() => {
      set("k-slider", { value: sliderK });
      document.querySelector("#k-slider [role=slider]").focus({ focusVisible: false }); // for the arrow keys
    });
  }, { capture: true });

  const showSlider = ({ k, marks }, before) => {
    if (JSON.stringify(marks) !== JSON.stringify(before.marks)) {
      set("slider", { hidden: !marks });
      set("best-k", { hidden: !marks?.some(({ label }) => label.includes("★")) });
      if (marks) showMarks(marks);
    }
    if (marks && k !== sliderK) set("k-slider", { value: (sliderK = k) });
    document.getElementById("k-value").textContent = k ?? "";
  };

  (window.dash_clientside ??= {}).frame = {
    drawn(state, ticks) {
      if (state.busy) set("poll", { max_intervals: (ticks ?? 0) + 1 });
      if (state.address !== asked) return; // a newer page is on its way
      const before = drawn;
      drawn = state;
      const url = new URL(location);
      if (state.topic && url.searchParams.has("topic") && url.searchParams.get("topic") !== state.topic) {
        url.searchParams.set("topic", state.topic); // the server followed its lineage to this K
        history.replaceState(null, "", url);
      }
      showSlider(state, before);
      document.title = state.title;
      document.body.classList.toggle("bare", Boolean(state.bare));
      document.getElementById("page").dataset.state ??= "drawn";
      if (typeof state.revision !== "number" || state.revision === revision) app.setLoading(false);
    },

    slid: slide,

    chosen(value) {
      const control = dash_clientside.callback_context.triggered_id;
      if (control) app.go({ [control.parameter]: value ?? null, ...JSON.parse(control.also) }, document.activeElement.matches("input:not([type=radio], [readonly])") && control.parameter);
    },

    concluded: (outcome) => app.conclude(outcome),
  };
})();
