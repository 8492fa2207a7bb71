// Dash gives up on a callback that cannot reach the server. Here it waits until the server is back,
// while the page says so, and edits reach the server in the order in which they were made.
(() => {
  const app = (window.stancetree ??= {});
  const RETRY = 1000; // ms
  const TYPING = 260; // ms; a little over the pause after which a text field reports
  const send = window.fetch;
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  let lastEdit = Promise.resolve();
  let unsaved = 0;
  let typedAt = 0;

  const deliver = async (request) => {
    for (;;) {
      const response = await send(...request).catch(() => null);
      document.body.classList.toggle("away", !response);
      if (response) return response;
      await pause(RETRY);
    }
  };

  window.fetch = async (...request) => {
    if (!String(request[0]).includes("_dash-update-component")) return send(...request);
    const { outputs } = JSON.parse(request[1].body);
    if (outputs && (outputs.id || outputs.length)) {
      const response = await lastEdit.then(() => deliver(request));
      while (Date.now() - typedAt < TYPING) await pause(20); // an older page would undo the typing
      return response;
    }
    unsaved++; // only edits have no outputs
    lastEdit = lastEdit.then(() => deliver(request)).finally(() => unsaved--);
    return lastEdit;
  };

  app.isSaved = () => unsaved === 0;
  addEventListener("input", ({ target }) => target.id.includes('"parameter"') && (typedAt = Date.now()));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
})();
