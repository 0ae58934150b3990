import { keepReport } from "./importReports";
import { rememberModel } from "./library";
import { askForPassword, PASSWORD_HEADER, passwordHeaders } from "./password";

export interface StoredModel {
  id: string;
  name: string;
  edit_key: string;
  view_url: string;
  edit_url: string;
  notices: string[];
}

export type Method = "POST" | "PUT" | "DELETE";

interface Options {
  method?: Method;
  /** Anything but a form is sent as JSON. */
  body?: object;
  key?: string | null;
}

export const FORBIDDEN = 403;

/**
 * Fetches from the API. A failure throws an Error whose message can be shown to the user.
 * If the server answered, its status is the cause.
 */
export async function fetchApi(path: string, options: Options = {}): Promise<Response> {
  const { method, key } = options;
  const body = options.body instanceof FormData ? options.body : JSON.stringify(options.body);
  const headers = new Headers(method === "POST" ? passwordHeaders() : {});
  if (key) headers.set("Authorization", `Bearer ${key}`);
  const response = await fetch(path, { method, body, headers }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  if (response.headers.get("WWW-Authenticate") === PASSWORD_HEADER) {
    await askForPassword(headers.has(PASSWORD_HEADER));
    return fetchApi(path, options);
  }
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? `The server answered with status ${response.status}.`;
  throw new Error(message, { cause: response.status });
}

export async function request<Answer>(path: string, options?: Options): Promise<Answer> {
  return (await fetchApi(path, options)).json();
}

/** Posts to a route that answers with an edit key, and keeps that key in this browser. */
export async function obtainModel(path: string, options?: Options): Promise<StoredModel> {
  const model = await request<StoredModel>(path, { ...options, method: "POST" });
  rememberModel(model.id, model.name, model.edit_key);
  return model;
}

/** Stores a file as a new model. The editor page shows the reader's notices when it opens. */
export async function uploadModel(file: File): Promise<StoredModel> {
  const body = new FormData();
  body.append("file", file);
  const model = await obtainModel("/api/models", { body });
  keepReport(model.id, file.name, model.notices);
  return model;
}
