// Gives the attributes in components/widgets.py their meaning, and takes dropped files.
(() => {
  const app = (window.stancetree ??= {});
  const TYPING_PAUSE = 200; // ms
  const root = document.documentElement;
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  const act = (control, more) => {
    const [name, args] = JSON.parse(control.dataset.act);
    if (!control.dataset.confirm || confirm(control.dataset.confirm)) app.act(name, { ...args, ...more });
  };

  document.addEventListener("click", (event) => {
    const control = event.target.closest("[data-go], button[data-act], .theme-switch");
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (control.dataset.go) app.go(JSON.parse(control.dataset.go));
    else if (control.dataset.act) act(control);
    else {
      const dark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
      localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
    }
  });

  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches("tspan[data-go]")) app.go(JSON.parse(target.dataset.go));
  });

  document.addEventListener("input", ({ target }) => {
    if (!target.matches("input[type=text], input[type=search]")) return;
    target.dataset.typing = "yes";
    const { param } = target.dataset;
    clearTimeout(target.timer);
    if (param) target.timer = setTimeout(() => app.go({ [param]: target.value }, param), TYPING_PAUSE);
  });

  document.addEventListener("change", ({ target }) => {
    if (target.dataset.act) {
      delete target.dataset.typing;
      act(target, { value: target.value });
    } else if (target.matches("select[data-param]")) app.go({ [target.dataset.param]: target.value });
    else if (target.dataset.upload) upload(target, target.files[0]);
  });

  document.addEventListener("focusout", ({ target }) => delete target.dataset?.typing);

  const upload = async (input, file) => {
    if (!file) return;
    const { upload: path, limit } = input.dataset;
    if (file.size > limit) return app.conclude({ say: `${file.name} is larger than ${limit / 1e9} GB, which is the limit. Keep only the columns you need.` });
    const query = new URLSearchParams(location.search);
    query.set("name", file.name);
    document.getElementById("toast").textContent = `Reading ${file.name}…`;
    document.body.classList.add("loading");
    app.uploading = true;
    try {
      app.conclude(await (await fetch(`${path}?${query}`, { method: "POST", body: file })).json());
    } catch {
      app.conclude({ say: `${file.name} could not be read. Is it a file, and is stancetree still running?` });
    }
    app.uploading = false;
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
