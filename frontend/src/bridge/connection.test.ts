import { expect, test, vi } from 'vitest';
import { Connection } from './connection';
import { Fault, isCancelled } from './fault';
import { externalURL } from './native';

const settle = () => new Promise((resolve) => setTimeout(resolve));

function connect() {
  const go = { sent: [] as object[], opened: 0, send: undefined, close: undefined };
  const connection = new Connection(async (onMessage, onClose) => {
    go.opened++;
    go.send = (...frames) => onMessage(JSON.stringify(frames));
    go.close = onClose;
    return (message) => go.sent.push(...JSON.parse(message));
  });
  return { go, connection };
}

test('replies find their calls in any order, and a fault keeps its fields', async () => {
  const { go, connection } = connect();
  const [first, second] = [connection.run('a', {}), connection.run('b', { n: 1 })];
  await settle();
  expect(go.sent).toEqual([
    { id: 1, operation: 'a', request: {} },
    { id: 2, operation: 'b', request: { n: 1 } },
  ]);
  go.send({ id: 2, reply: [] }, { id: 1, fault: { kind: 'denied', code: 'no', message: 'No.', remedy: 'Ask.' } });
  await expect(first).rejects.toBeInstanceOf(Fault);
  await expect(first).rejects.toMatchObject({ kind: 'denied', code: 'no', message: 'No.', remedy: 'Ask.', details: [] });
  expect(await second).toEqual([]);
});

test('a slow handler holds back its own stream, its acknowledgements and its end', async () => {
  const { go, connection } = connect();
  const seen: string[] = [];
  let proceed = () => {};
  const slow = connection.run('slow', {}, undefined, (event: string) => (seen.push(event), new Promise<void>((resolve) => (proceed = resolve))));
  void slow.then(() => seen.push('end'));
  void connection.run('quick', {}, undefined, (event: string) => seen.push(event));
  await settle();
  go.send({ id: 1, event: 'a' }, { id: 2, event: '' });
  go.send({ id: 1, event: 'b' }, { id: 1, reply: {} });
  await settle();
  expect(seen).toEqual(['a', '']);
  expect(go.sent.slice(2)).toEqual([{ id: 2, handled: 1 }]);
  proceed();
  await settle();
  expect(seen).toEqual(['a', '', 'b']);
  expect(go.sent.slice(3)).toEqual([{ id: 1, handled: 1 }]);
  proceed();
  await settle();
  expect(seen.at(-1)).toBe('end');
});

test('an abort cancels in Go and drops what had already arrived', async () => {
  const { go, connection } = connect();
  const stop = new AbortController();
  const onEvent = vi.fn(() => stop.abort());
  const ended = connection.run('watch', {}, stop.signal, onEvent).catch(isCancelled);
  await settle();
  go.send({ id: 1, event: 1 }, { id: 1, event: 2 }, { id: 1, reply: {} });
  expect(await ended).toBe(true);
  expect(await connection.run('late', {}, stop.signal).catch(isCancelled)).toBe(true);
  await settle();
  expect(onEvent).toHaveBeenCalledTimes(1);
  expect(go.sent.slice(1)).toEqual([{ id: 1, cancel: true }]);
});

test('a lost connection fails what is running, and the next call connects again', async () => {
  const { go, connection } = connect();
  const running = connection.run('watch', {});
  await settle();
  go.close(new Fault({ kind: 'unavailable', code: 'disconnected', message: 'Lost.' }));
  await expect(running).rejects.toMatchObject({ code: 'disconnected' });
  const next = connection.run('again', {});
  await settle();
  go.send({ id: 2, reply: 'back' });
  expect([await next, go.opened]).toEqual(['back', 2]);
});

test('only web and mail addresses are opened', () => {
  expect(externalURL('HTTP://localhost:3000/a b')).toBe('http://localhost:3000/a%20b');
  for (const url of ['javascript:alert(1)', 'file:///etc/hosts', 'pinbox://open?repo=a/b', '/relative', '']) {
    expect(() => externalURL(url)).toThrow(Fault);
  }
});
