// What the leader and its followers have in common: the view, and the relay between them.

const SAMPLE = `http://127.0.0.1:${location.port}/sample`;
const EXAMPLES = ['help', 'tabs', `open ${SAMPLE}`, 'eval document.title', 'screenshot', `fetch ${SAMPLE}`];

const find = (selector) => document.querySelector(selector);

export function showStatus(text, tone) {
  if (find('#status').textContent !== text) Object.assign(find('#status'), { textContent: text, className: tone });
}

/** Adds `{ id, heading, text, image, failed }` to the transcript, unless it is there already. */
export function showEntry({ id, heading, text, image, failed }) {
  if (document.getElementById(id)) return;
  const article = find('#entry').content.firstElementChild.cloneNode(true);
  Object.assign(article, { id, className: failed ? 'danger' : '' });
  article.querySelector('code').textContent = heading;
  article.querySelector('pre').textContent = text;
  const reveal = () => (find('main').scrollTop = find('main').scrollHeight);
  if (image) {
    article.append(
      Object.assign(new Image(), { src: `data:image/png;base64,${image}`, alt: 'Screenshot', onload: reveal }),
    );
  }
  find('#transcript').append(article);
  reveal();
}

export function onCommand(run) {
  const form = find('form');
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    run(form[0].value.trim());
    form.reset();
  });
  for (const line of EXAMPLES) {
    const button = Object.assign(document.createElement('button'), { textContent: line.split(' ')[0], title: line });
    button.addEventListener('click', () => run(line));
    find('#examples').append(button);
  }
}

/** Everyone who holds `joinUrl` hears everything posted to it. */
export function join(joinUrl, hear) {
  const events = new EventSource(joinUrl);
  events.addEventListener('message', ({ data }) => hear(JSON.parse(data)));
  let posted = Promise.resolve();
  const post = (message) => {
    const send = () => fetch(joinUrl, { method: 'POST', body: JSON.stringify(message) });
    posted = posted.then(send).catch(() => showStatus('The local server has stopped', 'danger'));
  };
  return { events, post };
}
