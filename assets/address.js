// The address is the dashboard's whole state. Changing it asks the server to draw the page.
(() => {
  const app = (window.stancetree ??= {});
  const SHARED = ["study", "k", "topic"]; // what a change of page keeps
  const PASSING = ["lasso", "offset", "more", "item"]; // what other changes drop
  const LINGERING = ["more", "table"]; // changes that drop nothing
  const MERGE_WITHIN = 800; // ms: a drag or a typed word is one step for Back
  let last = {};

  app.address = () => location.pathname + location.search;

  const actions = [];
  let asked = 0;

  app.request = () => ({ address: app.address(), at: ++asked });
  app.isLatest = (at) => at === asked;
  app.isIdle = () => !actions.length && !app.uploading;

  const draw = () => {
    document.body.classList.add("loading");
    dash_clientside.set_props("address", { data: app.request() });
  };

  app.go = ({ page, ...changes }, gesture) => {
    const query = new URLSearchParams(location.search);
    const own = query.has("family"); // its topic codes mean something else elsewhere
    for (const key of [...query.keys()]) {
      const keep = page ? SHARED.includes(key) && !(own && key === "topic") : !PASSING.includes(key) || LINGERING.some((name) => name in changes);
      if (!keep) query.delete(key);
    }
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || value === "") query.delete(key);
      else query.set(key, value);
    }
    const address = (page ? `/${page}` : location.pathname) + (query.size ? `?${query}` : "");
    const merges = address === app.address() || (gesture && gesture === last.gesture && Date.now() - last.at < MERGE_WITHIN);
    history[merges ? "replaceState" : "pushState"](null, "", address);
    last = { gesture, at: Date.now() };
    if (page) scrollTo(0, 0);
    draw();
  };

  // One action at a time: Dash would drop the first of two quick ones.
  const send = () => dash_clientside.set_props("action", { data: { ...actions[0], at: performance.now() } });

  app.act = (name, args) => {
    document.body.classList.add("loading");
    if (actions.push({ name, args, address: app.address() }) === 1) send();
  };

  app.acted = (outcome) => {
    actions.shift();
    if (actions.length) send();
    app.conclude(outcome);
  };

  app.conclude = ({ say, go, file }) => {
    if (file) Object.assign(document.createElement("a"), { download: file[0], href: URL.createObjectURL(new Blob([file[1]])) }).click();
    const toast = document.getElementById("toast");
    toast.textContent = say ?? "";
    clearTimeout(toast.timer);
    toast.timer = setTimeout(() => (toast.textContent = ""), 3000 + 60 * toast.textContent.length);
    if (go) app.go(go);
    else draw();
  };

  addEventListener("popstate", () => {
    document.activeElement?.blur();
    draw();
  });
})();
