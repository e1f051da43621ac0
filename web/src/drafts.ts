// Keeps work in the browser. An example or a link becomes a draft of its own when it is first edited, so opening
// one overwrites nothing. Only the user deletes a draft.
import { readWork, writeWork, type Work } from "./work.ts";

const DRAFT = "ways.draft.";
const OPEN_WORK = "ways.open.work";
const OPEN_DRAFT = "ways.open.draft";

export interface Draft {
  key: string;
  begun: Date;
  work: Work;
}

/** Storage throws where it is forbidden or full. */
export function withStorage<T>(use: () => T, otherwise: T): T {
  try {
    return use();
  } catch {
    return otherwise;
  }
}

export function listDrafts(): Draft[] {
  const keys = withStorage(() => Object.keys(localStorage), []).filter((key) => key.startsWith(DRAFT));
  const drafts = keys.flatMap((key) => {
    const work = readWork(localStorage.getItem(key) ?? "");
    return work ? [{ key, begun: new Date(parseInt(key.slice(DRAFT.length), 10)), work }] : [];
  });
  return drafts.toSorted((a, b) => b.begun.getTime() - a.begun.getTime());
}

export function deleteDraft(key: string): void {
  localStorage.removeItem(key);
}

/** What this tab had open, or else what any tab had open last. The key is empty if it is no draft. */
export function lastOpened(): { key: string; work: Work } | null {
  return withStorage(() => {
    const storage = sessionStorage.getItem(OPEN_WORK) ? sessionStorage : localStorage;
    const work = readWork(storage.getItem(OPEN_WORK) ?? "");
    return work && { key: storage.getItem(OPEN_DRAFT) ?? "", work };
  }, null);
}

/** Saves the work that this tab has open. */
export class Keeper {
  private key = "";
  private saved = "";

  open(work: Work, key: string): void {
    this.key = key;
    this.saved = writeWork(work);
  }

  /** `edited` is false if only the view has changed. The result tells whether all is saved. */
  save(work: Work, edited: boolean): boolean {
    const written = writeWork(work);
    return withStorage(() => {
      // If another tab has changed the draft meanwhile, each keeps its own.
      if (this.key && localStorage.getItem(this.key) !== this.saved) this.key = "";
      if (edited) this.key ||= `${DRAFT}${Date.now()}.${Math.random().toString(36).slice(2)}`;
      if (this.key) localStorage.setItem(this.key, written);
      this.saved = written;
      for (const storage of [sessionStorage, localStorage]) {
        storage.setItem(OPEN_WORK, written);
        storage.setItem(OPEN_DRAFT, this.key);
      }
      return true;
    }, false);
  }
}
