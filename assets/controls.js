// Links and quotes' buttons inside markup, buttons that ask first, and dropped files.
(() => {
  const app = (window.stancetree ??= {});

  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-go]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    app.go(JSON.parse(link.dataset.go));
  });

  // See components/quotes.py. The time makes a press new to Dash even if it repeats the last.
  document.addEventListener("click", ({ target, detail, timeStamp }) => {
    const { mark } = target.dataset;
    if (mark && detail < 2) dash_clientside.set_props("quote-mark", { data: { ...JSON.parse(mark), at: timeStamp } });
  });

  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches("tspan[data-go]")) app.go(JSON.parse(target.dataset.go));
  });

  // Before Dash hears of a click: a double click on a button is one press, and a refusal none.
  const screen = (event) => {
    const button = event.target.closest("button[id]");
    const question = button?.dataset.confirm;
    if (button && (event.detail > 1 || (question && !confirm(question)))) event.stopPropagation();
  };
  document.addEventListener("click", screen, { capture: true });

  // A file is streamed to the server: dcc.Upload would hold it in memory several times over.
  document.addEventListener("change", ({ target }) => target.dataset.upload && upload(target, target.files[0]));

  const upload = async (input, file) => {
    if (!file) return;
    const { upload: path, limit } = input.dataset;
    if (file.size > limit) return app.conclude({ say: `${file.name} is larger than ${limit / 1e9} GB, which is the limit. Keep only the columns you need.` });
    const query = new URLSearchParams(location.search);
    query.set("name", file.name);
    const reading = `Reading ${file.name}…`;
    app.say(reading);
    app.setLoading(true);
    try {
      app.conclude(await (await fetch(`${path}?${query}`, { method: "POST", body: file })).json());
    } catch {
      app.setLoading(false);
      app.say(`${file.name} could not be read. Is it a file, and is stancetree still running?`, true);
    }
    app.unsay(reading);
    input.value = "";
  };

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      const input = document.querySelector("[data-upload]");
      if (!input) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") upload(input, event.dataTransfer.files[0]);
    });
  }
})();
