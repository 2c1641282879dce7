// Talks to the endpoint. Every failure becomes an ApiError whose message can be shown as it is.

const { root, csrfHeader, csrfToken } = document.documentElement.dataset;
const READ_TIMEOUT_MILLIS = 15_000;

class ApiError extends Error {
  constructor(message, { needsLogin = false } = {}) {
    super(message);
    this.needsLogin = needsLogin;
  }
}

export const get = (path = '', query) =>
  send(query ? `${path}?${new URLSearchParams(query)}` : path, { signal: AbortSignal.timeout(READ_TIMEOUT_MILLIS) });

/** Has no time limit, because a plan scans every key before it answers. */
export async function post(path, body = {}) {
  const sendWith = token => send(path, { method: 'POST', body: JSON.stringify(body) }, {
    'Content-Type': 'application/json',
    ...(csrfHeader && { [csrfHeader]: token }),
  });
  try {
    return await sendWith(csrfToken);
  } catch (error) {
    // Spring Security's csrf.spa() wants the cookie's token, and the server cannot tell that it is in use.
    // A request that was denied has done nothing, so it is safe to send again.
    const cookie = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]+)/);
    if (!error.needsLogin || !cookie) throw error;
    return sendWith(cookie[1]);
  }
}

async function send(path, options, headers) {
  let response, text;
  try {
    response = await fetch(root + path, {
      ...options,
      // X-Requested-With tells the endpoint that no foreign page is asking, and Spring Security not to prompt for a password.
      headers: { Accept: 'application/json', 'X-Requested-With': 'XMLHttpRequest', ...headers },
      cache: 'no-store',
      redirect: 'manual',
    });
    text = await response.text();
  } catch {
    throw new ApiError('The application does not answer.');
  }
  const json = parse(text);
  if (response.ok && json) return json;
  throw failure(response, json);
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function failure({ ok, status, type }, json) {
  // A success that is not JSON is a login page.
  if (ok || status === 401 || type === 'opaqueredirect') {
    return new ApiError('Your login has expired. Reload the page to sign in again.', { needsLogin: true });
  }
  // Boot's error page has a status field; the endpoint's own refusals do not.
  if (json?.message && !json.status) return new ApiError(json.message);
  if (status === 403) {
    return new ApiError('The application denies access. Your login has expired or lacks the right. Reload the page.', { needsLogin: true });
  }
  if (status === 405) {
    return new ApiError('Actuator’s access to the endpoint is read-only. Set management.endpoint.shardring.access=unrestricted to allow this.');
  }
  return new ApiError(`The application answers with status ${status}.`);
}
