const hooks = new Map();

function subscribe(topic, url) {
  const subscribers = hooks.get(topic) ?? [];
  hooks.set(topic, [...subscribers, { topic, url }]);
}

function unsubscribe(topic, url) {
  const subscribers = hooks.get(topic) ?? [];
  hooks.set(topic, subscribers.filter((hook) => hook.url !== url));
}

function publish(topic, details) {
  const event = { topic, details, sent: new Date().toISOString() };
  const subscribers = hooks.get(topic) ?? [];
  return Promise.allSettled(subscribers.map((hook) => deliver(hook, event)));
}

async function deliver(hook, event) {
  const body = JSON.stringify(event);
  const reply = await post(hook.url, body);
  if (!reply.ok) throw new Error("delivery failed");
  return reply;
}
