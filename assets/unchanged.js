// Dash and AG Grid redraw whatever is a new object, and all of a response is new. So, before Dash applies a
// response, each part of it that equals what is on the page is swapped for that object, which is then left alone.
(() => {
  const app = (window.stancetree ??= {});
  const isObject = (value) => typeof value === "object" && value !== null;

  const reusing = (old, fresh) => {
    if (!isObject(old) || !isObject(fresh) || Array.isArray(old) !== Array.isArray(fresh)) return fresh;
    const keys = Object.keys(fresh);
    for (const key of keys) fresh[key] = reusing(old[key], fresh[key]);
    return keys.length === Object.keys(old).length && keys.every((key) => fresh[key] === old[key]) ? old : fresh;
  };

  // The renderer's `request_post` hook: see dashboard/server.py.
  app.keepUnchanged = (request, response) => {
    for (const [id, props] of Object.entries(response ?? {})) {
      if (props.children) props.children = reusing(dash_component_api.getLayout(id)?.props.children, props.children);
    }
  };
})();
