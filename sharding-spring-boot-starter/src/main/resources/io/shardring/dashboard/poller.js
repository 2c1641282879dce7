// Repeats a task, one run at a time, and never while the tab is hidden.

export class Poller {
  #task;
  #seconds;
  #timer;
  #running = false;
  #due = false;

  /** After each run, `seconds` gives the pause before the next, or 0 for no next. */
  constructor(task, seconds) {
    this.#task = task;
    this.#seconds = seconds;
    document.addEventListener('visibilitychange', () => this.#due && this.now());
  }

  /** Runs the task as soon as the tab is visible and no run is under way. */
  async now() {
    clearTimeout(this.#timer);
    this.#due = true;
    if (this.#running || document.hidden) return;
    this.#due = false;
    this.#running = true;
    try {
      await this.#task();
    } finally {
      this.#running = false;
      if (this.#due) this.now();
      else if (this.#seconds()) this.#timer = setTimeout(() => this.now(), 1000 * this.#seconds());
    }
  }
}
