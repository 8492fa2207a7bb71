// The browser's half of the Queue in components/codebook.py, and the code grid's cell of answers.
// The queue holds the next few answers and moves on at once; decisions follow it to the server.
(() => {
  const h = (...parts) => React.createElement(...parts);
  const KEYS = "123456789abcdefghijklmnopqrstuvwxyz"; // for the codes, in order
  const NONE = { id: "", name: "None of these" };
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
  const newToken = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

  // The character, or else the key's place, for keyboards whose digits or letters are elsewhere.
  const keyOf = ({ key, code }) => (/^[0-9a-z]$/i.test(key) ? key : (code.match(/^(?:Digit|Key)(.)$/)?.[1] ?? "")).toLowerCase();

  class Session {
    constructor(task, reply) {
      Object.assign(this, { task, codes: [], unsaved: [], earlier: [], seen: new Set(), skipped: [], returned: [] });
      this.receive(reply);
    }

    receive({ codes, cards, done, total, saved }) {
      this.unsaved = this.unsaved.filter(({ token }) => !saved.includes(token));
      // A code that was added here goes by its name until the server has given it an id.
      const adding = this.unsaved.filter(({ add }) => add && !codes.some(({ name }) => name === add));
      this.codes = [...codes, ...adding.map(({ add }) => ({ id: add, name: add }))];
      Object.assign(this, { upcoming: cards, saved: done, total });
      if (!this.card) this.advance();
      else this.tick(this.ticked);
    }

    tick(wanted) {
      const known = (one) => [NONE, ...this.codes].find(({ id, name }) => id === one || (id && name === one))?.id;
      this.ticked = wanted.map(known).filter((id) => id !== undefined);
    }

    advance() {
      this.card = this.returned.pop() ?? this.upcoming.find(({ key }) => !this.seen.has(key));
      this.hint = "";
      if (!this.card) return void (this.ticked = []);
      this.seen.add(this.card.key);
      const unguessed = this.task.blind && !this.card.new; // so that a stray Enter checks nothing
      this.tick(this.card.codes.length || unguessed ? this.card.codes : [NONE.id]);
    }

    toggle(id) {
      const others = this.ticked.filter((other) => other !== id && other !== NONE.id);
      if (id === NONE.id) this.ticked = [id];
      else this.ticked = this.ticked.includes(id) ? others : [...others, id];
      this.hint = "";
    }

    add(name) {
      this.unsaved.push({ token: newToken(), add: name });
      this.codes.push({ id: name, name });
      this.toggle(name);
    }

    accept() {
      if (!this.card) return;
      if (this.task.blind && !this.ticked.length) return void (this.hint = "Tick a code first, or 0 for none.");
      const [token, codes] = [newToken(), this.ticked.filter(Boolean)];
      this.unsaved.push({ token, key: this.card.key, codes, offered: this.codes.map(({ id }) => id) });
      this.earlier.push({ card: this.card, ticked: this.ticked, token });
      this.advance();
    }

    skip() {
      if (!this.card) return;
      if (this.task.blind) return void (this.hint = "A check skips nothing, or it would not be random. Press 0 if no code applies.");
      this.earlier.push({ card: this.card, ticked: this.ticked });
      this.skipped.push(this.card.key);
      this.advance();
    }

    back() {
      const last = this.earlier.pop();
      if (!last) return;
      if (last.token) this.unsaved.push({ token: newToken(), undo: last.token });
      if (this.card) this.returned.push(this.card);
      this.card = last.card;
      this.tick(last.ticked);
    }

    get done() {
      return this.saved + this.unsaved.filter(({ key }) => key).length - this.unsaved.filter(({ undo }) => undo).length;
    }

    get work() {
      const held = [this.card, ...this.returned].filter(Boolean).map(({ key }) => key);
      return { task: this.task, items: [...this.unsaved], held: [...held, ...this.skipped], sent: newToken() };
    }
  }

  // Asks for the percentages after each save, but never while an earlier request is unanswered.
  const useCounts = ({ task, reply, counts, setProps }) => {
    const state = React.useRef({}).current;
    React.useEffect(() => {
      if (task.blind || state.reply === reply || (state.asked && state.asked !== counts?.asked)) return;
      Object.assign(state, { reply, asked: newToken() });
      setProps({ asked: state.asked });
    }, [reply, counts]);
  };

  const Work = (props) => {
    const { task, reply, counts, setProps } = props;
    const [session] = React.useState(() => new Session(task, reply));
    const [, redraw] = React.useReducer((count) => count + 1, 0);
    const [search, setSearch] = React.useState("");
    const [root, finder] = [React.useRef(), React.useRef()];
    React.useMemo(() => session.receive(reply), [reply]);
    React.useEffect(() => root.current.focus({ preventScroll: true }), []);
    useCounts(props);

    const perform = (move, ...values) => {
      const before = [session.card, session.unsaved.length];
      session[move](...values);
      if (before[0] !== session.card || before[1] !== session.unsaved.length) setProps({ work: session.work });
      redraw();
    };
    const matching = (text) => session.codes.filter(({ name }) => folded(name).includes(folded(text)));
    const leaveFinder = () => (setSearch(""), root.current.focus({ preventScroll: true }));
    const choose = (text, asNew) => {
      const name = text.trim().replace(/\s+/g, " ");
      const same = session.codes.find((code) => folded(code.name) === folded(name));
      const match = same ?? (!asNew && matching(name)[0]);
      if (name) match ? perform("toggle", match.id) : perform("add", name);
      leaveFinder();
    };

    React.useEffect(() => {
      const onKey = (event) => {
        const { key, target, ctrlKey, metaKey, altKey } = event;
        const undoes = (ctrlKey || metaKey) && key === "z";
        if (target.matches("input, textarea") || altKey || ((ctrlKey || metaKey) && !undoes)) return;
        if (key === "Enter" && target.matches("a, summary, button:not([role=checkbox])")) return;
        const move = undoes ? "back" : { Enter: "accept", Backspace: "back", ArrowLeft: "back", ArrowRight: "skip" }[key];
        const code = keyOf(event) === "0" ? NONE : keyOf(event) && session.codes[KEYS.indexOf(keyOf(event))];
        if (!move && !code && key !== "/") return;
        event.preventDefault();
        if (event.repeat) return; // a key held down must not code answers unread
        if (key === "/") finder.current?.focus();
        else move ? perform(move) : perform("toggle", code.id);
      };
      document.addEventListener("keydown", onKey);
      return () => document.removeEventListener("keydown", onKey);
    }, []);

    const { card, done, total } = session;
    const option = (code) => {
      const [share, percent] = (!task.blind && counts?.shares[code.id]) || [];
      const attributes = { key: code.id, role: "checkbox", "aria-checked": session.ticked.includes(code.id), "aria-label": code.name, title: code.definition || undefined, disabled: !card };
      return h(
        "button",
        { ...attributes, onClick: () => (perform("toggle", code.id), leaveFinder()) },
        h("kbd", null, code === NONE ? "0" : (KEYS[session.codes.indexOf(code)] ?? "")),
        h("span", null, code.name, card?.new?.includes(code.id) && h("em", { className: "badge" }, "new"), code.definition && h("small", null, code.definition)),
        percent && h("span", { className: "count" }, h("i", { style: { width: `${6 * share}rem` } }), percent),
      );
    };
    const button = (label, key, move, more) => h("button", { className: "button", onClick: () => (perform(move), leaveFinder()), "aria-label": label, disabled: !card, ...more }, label, h("kbd", null, key));
    const enough = !task.blind && !task.focus && done === total && "That is enough to go on to the check. More teaching narrows its intervals.";
    const waiting = session.unsaved.length > 0;
    const finished = session.skipped.length ? "Only answers that you skipped are left." : "There is nothing left to read.";
    const onFinderKey = (event) => {
      if (event.key === "Escape") leaveFinder();
      if (event.key === "Enter" && !event.nativeEvent.isComposing) choose(event.target.value, event.shiftKey);
    };

    return h(
      "section",
      { className: "queue", ref: root, tabIndex: -1, "data-counted": counts?.asked, "aria-label": task.blind ? "Blind check" : "Teaching queue" },
      h(
        "div",
        { className: "card reading-desk" },
        h("div", { className: "queue-progress" }, h("progress", { value: done, max: Math.max(total, 1), "aria-label": "Progress" }), h("span", null, done <= total ? `${done} of ${total}` : done, task.blind ? " checked" : " taught"), h("span", { className: "small" }, waiting ? "Saving…" : "Saved")),
        task.question && h("p", { className: "small" }, task.question),
        h("blockquote", { dir: "auto", "aria-live": "polite", "data-row": card?.row, key: "answer" }, card ? card.text : h("span", { className: "small" }, waiting ? "Fetching the next answers…" : finished)),
        h("p", { className: "small hint", role: "status" }, session.hint || enough || (card?.new?.length ? "You have read this one before. Does a code marked “new” apply too?" : card && `Row ${card.row}${card.reworded ? ". Its words have changed since you coded it." : ""}`)),
        h("div", { className: "toolbar" }, button("Save and go on", "Enter", "accept", { className: "button primary" }), button("Back", "←", "back", { disabled: !session.earlier.length }), !task.blind && button("Skip", "→", "skip")),
      ),
      h(
        "div",
        { className: "card" },
        h("h2", null, task.title),
        h("div", { className: "options", role: "group", "aria-label": "Codes" }, matching(search).map(option), !search && option(NONE)),
        h(
          "div",
          { className: "finder" },
          h("kbd", null, "/"),
          h("input", { ref: finder, value: search, placeholder: "Find a code, or name a new one", "aria-label": "Find or add a code", maxLength: 200, onChange: ({ target }) => setSearch(target.value), onKeyDown: onFinderKey }),
          search.trim() && h("button", { className: "button", onClick: () => choose(search, true) }, "Add as a new code", h("kbd", null, matching(search).length ? "Shift+Enter" : "Enter")),
        ),
        !task.blind && h("p", { className: "small" }, counts?.basis && `Percentages of all answers. ${counts.basis}`),
      ),
    );
  };

  window.codebook = { Queue: (props) => h(Work, { ...props, key: JSON.stringify(props.task) }) };

  // A draft, a split or a merge takes away the control that was used, and the focus with it.
  let focused = {};
  document.addEventListener("focusin", ({ target }) => (focused = { target, inPanel: target.closest("#code-panel input") }));
  const refocus = (row) => {
    if (!focused.target || focused.target.isConnected) return;
    if (focused.inPanel) document.querySelector("#code-panel input")?.focus({ preventScroll: true });
    else row?.querySelector("input")?.select();
  };

  (window.dashAgGridComponentFunctions ??= {}).CodeAnswers = ({ value: { code, name, chosen, texts } }) => {
    const button = React.useRef();
    React.useEffect(() => void (chosen && requestAnimationFrame(() => refocus(button.current?.closest(".ag-row")))));
    return h(
      "button",
      { ref: button, className: "code-answers", "data-go": JSON.stringify({ category: code }), "aria-label": `Open ${name}`, "aria-current": chosen || undefined },
      texts.length ? texts.map((text, place) => h("span", { key: place, dir: "auto" }, text)) : h("em", null, "No answer has it yet. Teach some."),
    );
  };
})();
